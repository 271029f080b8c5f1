from tests.routes import ANNOTATOR, EXPERT, Route
from tests.taxonomy.builders_sorts import make_draft


def routes(team):
    reconciliation = make_draft(team)
    draft, iteration, deck = [reconciliation.pk], [reconciliation.iteration_id], [reconciliation.iteration.deck_id]
    sort = [team.annotator.sorts.get().pk]
    read, write, both = {"GET": EXPERT}, {"POST": EXPERT}, {"GET": EXPERT, "POST": EXPERT}
    seen_by_all = {"GET": ANNOTATOR}
    return [
        Route("deck-list", seen_by_all),
        Route("deck-create", both),
        Route("deck", seen_by_all, deck),
        Route("deck-settings", both, deck),
        Route("deck-delete", write, deck),
        Route("iteration-create", both, deck),
        Route("card-list", seen_by_all, deck),
        Route("card-add", both, deck),
        Route("card", seen_by_all, [*deck, 1]),
        Route("card-context", seen_by_all, [*deck, 1]),
        Route("iteration-end", write, iteration),
        Route("sort-import", both, iteration),
        Route("sort-start", {"POST": ANNOTATOR}, iteration),
        Route("sort-decline", write, iteration),
        Route("sort", seen_by_all, sort, only=team.annotator),
        Route("sort-submit", {"POST": ANNOTATOR}, sort, only=team.annotator),
        Route("sort-agreement", read, iteration),
        Route("sort-clusters", read, iteration),
        Route("sort-contested", read, iteration),
        Route("sort-saturation", read, iteration),
        Route("sort-submitted", read, iteration),
        Route("sort-file", read, [*iteration, "sorts", "csv"]),
        Route("draft-start", write, iteration),
        Route("draft", read, draft),
        Route("draft-contested", read, draft),
        Route("draft-card", both, [*draft, 3]),
        Route("draft-card-context", read, [*draft, 3]),
        Route("draft-comment", write, draft),
        Route("draft-log", read, draft),
        Route("draft-log-file", read, draft),
        Route("draft-publish", both, draft),
        Route("api:deck-list", seen_by_all | write),
        Route("api:deck", seen_by_all | {"PUT": EXPERT, "DELETE": EXPERT}, deck),
        Route("api:iteration-create", write, deck),
        Route("api:card-list", seen_by_all | write, deck),
        Route("api:card", seen_by_all, [*deck, 1]),
        Route("api:card-alike", seen_by_all, [*deck, 1]),
        Route("api:iteration-end", write, iteration),
        Route("api:sort-import", write, iteration),
        Route("api:sort-start", {"POST": ANNOTATOR}, iteration),
        Route("api:sort-decline", write, iteration),
        Route("api:sort-progress", read, iteration),
        Route("api:sort-list", seen_by_all),
        Route("api:sort", {"GET": ANNOTATOR, "POST": ANNOTATOR}, sort, only=team.annotator),
        Route("api:sort-submit", {"POST": ANNOTATOR}, sort, only=team.annotator),
        Route("api:sort-results", read, iteration),
        Route("api:sort-file", read, [*iteration, "sorts", "csv"]),
        Route("api:draft-list", both, iteration),
        Route("api:draft", both, draft),
        Route("api:draft-log", read, draft),
        Route("api:draft-comments", both, draft),
        Route("api:draft-publish", write, draft),
    ]
