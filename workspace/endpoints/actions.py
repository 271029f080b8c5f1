from dataclasses import asdict
from typing import Any

from django.db import transaction

from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from workspace.audit.actions import record
from workspace.endpoints.plans import Cap, Plan
from workspace.endpoints.queries import sendings, sendings_of_source
from workspace.jobs.actions import resume_job
from workspace.models import Job, Member, Project, Sending, StoredReply


@transaction.atomic
def allow_sending(*, job: Job, plan: Plan, cap: Cap) -> Sending:
    """Call it in the transaction that enqueues the job. Without it the job gets no model client."""
    if job.actor and not job.actor.is_owner:
        raise RefusedError("Only an owner can start a job that sends text to a model.")
    places = ", ".join(dict.fromkeys(f"{each.model} at {each.address}" for each in plan.destinations))
    record(project=job.project, actor=job.actor, action="model.sending", summary=f"Sending {plan.what} to {places}")
    return Sending.objects.create(
        job=job,
        what=plan.what,
        destinations=[asdict(each) for each in plan.destinations],
        source_ids=[source.id for source in plan.sources if source.id is not None],
        **asdict(cap),
    )


@transaction.atomic
def resume_with_cap(*, actor: Member, sending: Sending, cap: Cap) -> None:
    """The new cap counts what the job has already spent."""
    spent: Any = sendings(actor.project).get(pk=sending.pk)
    for most, used, noun in ((cap.max_calls, spent.calls, "call"), (cap.max_tokens, spent.tokens, "token")):
        if most is not None and most <= used:
            raise InputError(f"The job has already used {counted(used, noun)}. Raise that cap, or leave it empty.")
    resume_job(actor=actor, job=sending.job)
    Sending.objects.filter(pk=sending.pk).update(**asdict(cap))
    limits = " and ".join(f"{most:,} {name[4:]}" for name, most in asdict(cap).items() if most is not None)
    summary = f"Set the cap of “{sending.job.title}” to {limits or 'none'}"
    record(project=actor.project, actor=actor, action="model.cap", summary=summary)


def erase_replies(*, project: Project, source_id: int) -> int:
    """Erases the prompts and replies of every job that sent text of the source. What they cost stays."""
    replies = StoredReply.objects.filter(sending__in=sendings_of_source(project, source_id))
    return replies.update(request={}, text="", is_retired=True)
