from tests.ingest.builders_sessions import make_chat
from tests.routes import OWNER, Route


def routes(team):
    make_chat(team.project, "c")
    return [
        Route("label-import", {"GET": OWNER, "POST": OWNER}),
        Route("label-preview", {"POST": OWNER}),
        Route("api:label-import", {"POST": OWNER}),
    ]
