from corpus.releases.actions import start_release
from corpus.releases.queries import releases
from tests.corpus.builders_releases import add_chats, add_round, both
from tests.routes import EXPERT, OWNER, Route
from workspace.jobs.foreground import run_in_foreground


def routes(team):
    add_chats(team.project, ["a"])
    rounds = [add_round(team.project, "pilot", both("a", 1))]
    run_in_foreground(start_release(project=team.project, actor=None, rounds=rounds, in_foreground=True))
    release = [releases(team.project).get().pk]
    read = {"GET": EXPERT}
    return [
        Route("release-list", read),
        Route("release-create", {"GET": OWNER, "POST": OWNER}),
        Route("release", read | {"POST": EXPERT}, release),
        Route("api:release-list", read | {"POST": OWNER}),
        Route("api:release-preview", {"POST": OWNER}),
        Route("api:release", read, release),
        Route("api:release-pack", {"POST": EXPERT}, release),
        *(Route(f"{prefix}release-archive", read, [*release, "public"]) for prefix in ("", "api:")),
        *(Route(f"{prefix}release-report", read, release) for prefix in ("", "api:")),
    ]
