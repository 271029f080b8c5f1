from typing import Any

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from smellsort.errors import RefusedError
from workspace.audit.actions import record
from workspace.jobs import leases
from workspace.jobs.broker import announce
from workspace.models import Job, Member, Project


def enqueue(
    *,
    project: Project,
    actor: Member | None,
    kind: str,
    title: str,
    params: dict[str, Any],
    page: str = "",
    in_foreground: bool = False,
) -> Job:
    """With `in_foreground`, no worker takes the job and the caller passes it to `run_in_foreground`."""
    job = Job.objects.create(
        project=project, actor=actor, kind=kind, title=title, params=params, page=page, in_foreground=in_foreground
    )
    if not in_foreground:
        transaction.on_commit(lambda: announce([job.pk]))
    return job


@transaction.atomic
def cancel_job(*, actor: Member, job: Job) -> None:
    """What the job has committed stays."""
    _check_control(actor, job)
    family = Job.objects.filter(Q(pk=job.pk) | Q(parent=job), state__in=Job.ACTIVE)
    if not family.update(cancel_requested=True):
        raise RefusedError("That job has already ended.")
    (family & leases.claimable()).update(state=Job.State.CANCELLED, finished_at=Now())
    record(project=job.project, actor=actor, action="job.cancelled", summary=f"Cancelled “{job.title}”")


@transaction.atomic
def resume_job(*, actor: Member, job: Job) -> None:
    _check_control(actor, job)
    if not job.can_resume:
        raise RefusedError("Only a job with work left can be resumed. If a command began it, run that again.")
    stopped = Job.objects.filter(
        Q(pk=job.pk, state=job.state) | Q(parent=job, state__in=(Job.State.FAILED, Job.State.CANCELLED))
    )
    stopped.update(state=Job.State.QUEUED, cancel_requested=False, attempts=0, error="", result={}, finished_at=None)
    transaction.on_commit(lambda: announce([job.pk]))
    record(project=job.project, actor=actor, action="job.resumed", summary=f"Resumed “{job.title}”")


def _check_control(actor: Member, job: Job) -> None:
    if not (actor.is_owner or job.actor == actor):
        raise RefusedError("Only an owner, or whoever started a job, can cancel or resume it.")
