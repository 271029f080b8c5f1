from tests.routes import OWNER, Route
from workspace.jobs.actions import enqueue
from workspace.models import Sending


def routes(team):
    job = enqueue(project=team.project, actor=team.owner, kind="example", title="Example", params={})
    sending = Sending.objects.create(job=job, what="a word", destinations=[])
    return [
        Route("endpoint-test", {"POST": OWNER}),
        Route("api:endpoint-test", {"POST": OWNER}),
        Route("endpoint-list", {"GET": OWNER}),
        Route("sending-resume", {"POST": OWNER}, [sending.pk]),
        Route("api:endpoint-list", {"GET": OWNER}),
        Route("api:sending-list", {"GET": OWNER}),
        Route("api:sending-resume", {"POST": OWNER}, [sending.pk]),
    ]
