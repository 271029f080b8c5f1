from tests.annotator.builders_labels import labelled_round
from tests.routes import EXPERT, Route


def routes(team):
    round = labelled_round(team.project, ann="r")
    return [
        Route("agreement", {"GET": EXPERT}),
        Route("round-agreement", {"GET": EXPERT}, [round.pk]),
        Route("agreement-turns", {"GET": EXPERT}),
        Route("agreement-file", {"GET": EXPERT}, ["codes.csv"]),
        Route("agreement-tables", {"GET": EXPERT, "POST": EXPERT}),
        Route("api:agreement", {"GET": EXPERT}),
        Route("api:agreement-turns", {"GET": EXPERT}),
        Route("api:agreement-file", {"GET": EXPERT}, ["codes.csv"]),
        Route("api:agreement-tables", {"POST": EXPERT}),
    ]
