from django.db import transaction

from ingest.models import Conversation, Split
from ingest.sessions.queries import LOCAL_JOB, MODEL_JOB, awaiting_model, awaiting_split, local_jobs
from ingest.sessions.store import NewSplit, store_splits
from ingest.sources.queries import sources_behind
from smellsort.disentangle import split_as_given
from smellsort.errors import RefusedError, StaleError
from smellsort.llm import Estimate
from smellsort.plurals import counted
from workspace.audit.actions import record
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.plans import Cap, Plan, make_plan
from workspace.jobs.actions import enqueue
from workspace.models import Job, Member, Project
from workspace.web.navigation import project_url

_ESTIMATED_FROM = 200


@transaction.atomic
def start_split(
    *, project: Project, actor: Member | None, again: bool = False, whole: bool = False, in_foreground: bool = False
) -> Job:
    """Splits new and extended conversations locally. `again` also redoes the local method's earlier work.

    With `whole`, each conversation that nobody has reviewed becomes one session, until it is split `again`.
    """
    params = {"again": again} | ({"whole": True} if whole else {})
    queued = local_jobs(project).filter(state=Job.State.QUEUED, in_foreground=False, checkpoint={})
    if not in_foreground and (job := queued.filter(params=params).first()):
        return job
    summary = "Made each conversation one session" if whole else "Started a split with the local method"
    record(project=project, actor=actor, action="sessions.split", summary=summary)
    return enqueue(
        project=project,
        actor=actor,
        kind=LOCAL_JOB,
        title="Make each conversation one session" if whole else "Find the coding sessions",
        params=params,
        page=project_url("session-list", project),
        in_foreground=in_foreground,
    )


def plan_model_split(*, project: Project, model: str, only_unsure: bool) -> Plan:
    from smellsort.disentangle.llm import estimate_split

    waiting = awaiting_model(project, model=model, only_unsure=only_unsure)
    ids = list(waiting.order_by("pk").values_list("pk", flat=True))
    some = Conversation.objects.filter(pk__in=ids[:: len(ids) // _ESTIMATED_FROM + 1]).prefetch_related("turns")
    estimate = sum((estimate_split(each.as_chat().turns) for each in some.iterator(chunk_size=20)), Estimate())
    return make_plan(
        what=f"excerpts of {counted(len(ids), 'conversation')}",
        models={"splitting": model},
        sources=sources_behind(waiting.values("pk")),
        estimate=estimate * (len(ids) / (estimate.calls or 1)),
        note="An answer that cannot be used is asked for again, up to twice.",
    )


@transaction.atomic
def start_model_split(
    *,
    project: Project,
    actor: Member | None,
    model: str,
    only_unsure: bool,
    plan: Plan,
    cap: Cap,
    in_foreground: bool = False,
) -> Job:
    """It follows the local split, whose result stands wherever the model gives no valid answer."""
    if awaiting_split(project).exists():
        raise RefusedError("Some conversations have not been split yet. Run the local method first.")
    # What is imported from now on was not in the plan, and is not sent.
    last = project.conversations.order_by("pk").values_list("pk", flat=True).last()
    job = enqueue(
        project=project,
        actor=actor,
        kind=MODEL_JOB,
        title=f"Find the coding sessions with {model}",
        params={"model": model, "only_unsure": only_unsure, "last": last or 0, "sources": [s.id for s in plan.sources]},
        page=project_url("session-list", project),
        in_foreground=in_foreground,
    )
    allow_sending(job=job, plan=plan, cap=cap)
    return job


@transaction.atomic
def review_split(
    *, actor: Member, conversation: Conversation, sessions: list[list[int]], revision: int, turn_count: int
) -> None:
    """Confirms or corrects a conversation's sessions, for good. `revision` and `turn_count` are what the actor saw."""
    if turn_count != conversation.turn_count:
        raise StaleError("This conversation has gained turns since you opened it. Reload the page to see them.")
    found = split_as_given(conversation.as_chat().turns, sessions)
    reviewed = NewSplit(conversation, found, Split.Method.PERSON, revision, reviewer=actor, needs_review=False)
    if not store_splits([reviewed]):
        raise StaleError("This conversation's sessions have changed since you opened it. Reload the page to see them.")
