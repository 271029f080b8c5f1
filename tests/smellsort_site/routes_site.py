from tests.routes import ANNOTATOR, ANYONE, EXPERT, SIGNED_IN, Route


def routes(team):
    return [
        Route("healthz", {"GET": ANYONE}),
        Route("api-schema", {"GET": SIGNED_IN}),
        Route("api-docs", {"GET": SIGNED_IN}),
        Route("overview", {"GET": ANNOTATOR}),
        Route("my-work", {"GET": ANNOTATOR}),
        Route("api:overview", {"GET": EXPERT}),
        Route("api:my-work", {"GET": ANNOTATOR}),
    ]
