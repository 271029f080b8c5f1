from tests.routes import ANYONE, SIGNED_IN, Route


def routes(team):
    return [
        Route("home", {"GET": SIGNED_IN}),
        Route("sign-in", {"GET": ANYONE, "POST": ANYONE}),
        Route("sign-out", {"POST": ANYONE}),
    ]
