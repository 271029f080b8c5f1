from django.db import transaction

from detectors.loading import check_choice, codebook_for, described, detector_for, idle_client, plan_for
from detectors.models import Run
from detectors.runs.queries import sessions_of, with_text
from ingest.sources.queries import sources_behind
from smellsort.errors import InputError, RefusedError
from taxonomy.versions.queries import current_version
from workspace.audit.actions import record
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.plans import Cap, Plan
from workspace.jobs.actions import enqueue
from workspace.models import Member
from workspace.web.navigation import project_url

JOB = "detectors.run"
_ESTIMATED_FROM = 50


def plan_run(run: Run) -> Plan:
    """What a run of the `llm` detector, not yet saved, would send."""
    _check(run)
    if not run.calls_a_model:
        raise InputError(f"The detector “{run.detector}” sends nothing to a model.")
    sessions = sessions_of(run)
    pks = list(sessions.order_by("pk").values_list("pk", flat=True))
    some = [session for _, session in with_text(pks[:: max(1, len(pks) // _ESTIMATED_FROM)])]
    return plan_for(run, some, len(pks), sources_behind(sessions.values("conversation")))


def start_run(*, actor: Member | None, run: Run, cap: Cap | None = None, in_foreground: bool = False) -> Run:
    """Saves a new run, such as `Run(project=project)` for `rules` over everything, and queues its job."""
    _check(run)
    plan = plan_run(run) if run.calls_a_model else None
    run.profile = described(detector_for(run, idle_client(run)).profile, codebook_for(run))
    with transaction.atomic():
        run.save()
        run.job = enqueue(
            project=run.project,
            actor=actor,
            kind=JOB,
            title=str(run) if run.looking_for else f"Run {run}",
            params={"run": run.pk},
            page=project_url("detector-run", run.project, run.pk),
            in_foreground=in_foreground,
        )
        run.save(update_fields=["job"])
        if plan:
            allow_sending(job=run.job, plan=plan, cap=cap or Cap())
    return run


@transaction.atomic
def delete_run(*, actor: Member, run: Run) -> None:
    if run.job and run.job.is_active:
        raise RefusedError("This run is under way. Cancel it first.")
    if run.calls_a_model and run.job and not actor.is_owner:
        raise RefusedError("A model was paid for this run, so only an owner can delete it.")
    record(project=run.project, actor=actor, action="detector.run_deleted", summary=f"Deleted the run of {run}")
    run.delete()


def _check(run: Run) -> None:
    check_choice(run)
    if run.sample and run.source:
        raise InputError("Choose a sample or a source, not both.")
    if run.version is None and run.detector != "rules" and not run.looking_for:
        run.version = current_version(run.project)
    if not sessions_of(run).exists():
        raise RefusedError("There are no coding sessions to judge. Import chats and split them first.")
