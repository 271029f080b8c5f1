from tests.routes import ANNOTATOR, ANYONE, SIGNED_IN, Route


def routes(team):
    return [
        Route("healthz", {"GET": ANYONE}),
        Route("api-schema", {"GET": SIGNED_IN}),
        Route("api-docs", {"GET": SIGNED_IN}),
        Route("overview", {"GET": ANNOTATOR}),
        Route("my-work", {"GET": ANNOTATOR}),
    ]
