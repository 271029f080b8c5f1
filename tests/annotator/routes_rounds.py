from annotator.reader.actions import take_next
from tests.annotator.builders_rounds import make_round
from tests.routes import ANNOTATOR, EXPERT, Route


def routes(team):
    round = make_round(team, sessions=1, name="Routes", admits_anyone=True)
    pk, rater, item = [round.pk], [round.pk, team.annotator.pk], [round.pk, round.items.get().pk]
    own = take_next(actor=team.annotator, round=round).pk
    read, write, edit = {"GET": EXPERT}, {"POST": EXPERT}, {"GET": EXPERT, "POST": EXPERT}
    return [
        Route("round-list", {"GET": ANNOTATOR}),
        Route("round-create", edit),
        Route("round", {"GET": ANNOTATOR}, pk),
        Route("round-edit", edit, pk),
        Route("round-close", write, pk),
        Route("round-delete", write, pk),
        Route("round-join", {"POST": ANNOTATOR}, pk),
        Route("round-finish", {"POST": ANNOTATOR}, pk),
        Route("round-even-out", write, pk),
        Route("round-rater-add", write, pk),
        Route("round-rater-remove", write, rater),
        Route("round-sessions", read, pk),
        Route("round-session-exclude", write, item),
        Route("round-session-restore", write, item),
        Route("round-notes", edit, pk),
        Route("reader", {"GET": ANNOTATOR}, pk),
        Route("api:round-list", {"GET": ANNOTATOR, "POST": EXPERT}),
        Route("api:calibration-create", write),
        Route("api:round", {"GET": ANNOTATOR, "PUT": EXPERT, "DELETE": EXPERT}, pk),
        Route("api:round-close", write, pk),
        Route("api:round-join", {"POST": ANNOTATOR}, pk),
        Route("api:round-finish", {"POST": ANNOTATOR}, pk),
        Route("api:round-even-out", write, pk),
        Route("api:round-raters", edit, pk),
        Route("api:round-rater", {"DELETE": EXPERT}, rater),
        Route("api:calibration-scores", read, pk),
        Route("api:round-sessions", read, pk),
        Route("api:round-exclusion", {"POST": EXPERT, "DELETE": EXPERT}, item),
        Route("api:round-notes", read, pk),
        Route("api:round-cards", write, pk),
        Route("api:round-next", {"POST": ANNOTATOR}, pk),
        Route("api:assignment-list", {"GET": ANNOTATOR}, pk),
        Route("api:assignment", {"GET": ANNOTATOR}, [own], only=team.annotator),
        Route("api:assignment-draft", {"PUT": ANNOTATOR}, [own], only=team.annotator),
        Route("api:assignment-submit", {"POST": ANNOTATOR}, [own], only=team.annotator),
        Route("api:assignment-skip", {"POST": ANNOTATOR}, [own], only=team.annotator),
        Route("api:assignment-turn", {"GET": ANNOTATOR}, [own, 1], only=team.annotator),
        Route("api:assignment-files", {"GET": ANNOTATOR}, [own], only=team.annotator),
        Route("api:assignment-diff", {"GET": ANNOTATOR}, [own], only=team.annotator),
    ]
