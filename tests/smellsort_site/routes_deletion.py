from tests.routes import OWNER, Route


def routes(team):
    return [Route(name, {"GET": OWNER, "POST": OWNER}) for name in ("project-delete", "api:project-delete")]
