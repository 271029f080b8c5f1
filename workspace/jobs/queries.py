from django.db.models import QuerySet

from workspace.models import Job, Project


def project_jobs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(parent=None).select_related("actor").defer("params", "checkpoint")


def share_done(job: Job) -> float | None:
    """From 0 to 1, counting how far its running parts are. None while the total is unknown."""
    if not job.total:
        return None
    running = job.parts.filter(state=Job.State.RUNNING, total__gt=0).values_list("done", "total")
    return min(1.0, (job.done + sum(done / (total or 1) for done, total in running)) / job.total)
