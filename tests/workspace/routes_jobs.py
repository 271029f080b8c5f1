from tests.routes import EXPERT, Route
from workspace.jobs.actions import enqueue


def routes(team):
    job = enqueue(project=team.project, actor=team.expert, kind="example", title="Example", params={})
    return [
        Route("job-list", {"GET": EXPERT}),
        Route("job-progress", {"GET": EXPERT}, [job.pk]),
        Route("job-cancel", {"POST": EXPERT}, [job.pk]),
        Route("job-resume", {"POST": EXPERT}, [job.pk]),
        Route("api:job-list", {"GET": EXPERT}),
        Route("api:job", {"GET": EXPERT}, [job.pk]),
        Route("api:job-cancel", {"POST": EXPERT}, [job.pk]),
        Route("api:job-resume", {"POST": EXPERT}, [job.pk]),
    ]
