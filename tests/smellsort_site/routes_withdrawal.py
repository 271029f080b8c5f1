from tests.routes import OWNER, Route


def routes(team):
    source = [team.project.sources.create(name="logs").pk]
    return [Route(name, {"GET": OWNER, "POST": OWNER}, source) for name in ("source-withdraw", "api:source-withdraw")]
