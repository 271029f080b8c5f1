from tests.routes import OWNER, Route


def routes(team):
    return [
        Route("label-import", {"GET": OWNER, "POST": OWNER}),
        Route("label-preview", {"POST": OWNER}),
        Route("api:label-import", {"POST": OWNER}),
    ]
