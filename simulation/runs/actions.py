import hashlib
import json
import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from ingest.models import Source
from simulation.models import Outcome, Run, TaskFile
from simulation.runs.planning import Launch, plan_for
from simulation.runs.provenance import provenance
from simulation.runs.queries import open_cases, runs
from simulation.runs.settings import Settings
from simulation.tasks.actions import store_tasks
from simulation.tasks.queries import tasks_in
from smellsort.errors import RefusedError
from workspace.endpoints.actions import allow_sending
from workspace.endpoints.plans import Cap, Plan
from workspace.jobs.actions import enqueue
from workspace.models import Job, Member, Project
from workspace.web.navigation import project_url

KIND = "simulation.run"


@transaction.atomic
def create_runs(*, project: Project, actor: Member | None, launch: Launch, may_resume: bool = False) -> list[Run]:
    """With `may_resume`, the runs of the same command are taken up again if they have tasks left or unscored."""
    file = store_tasks(project=project, actor=actor, found=launch.found)
    asked = json.dumps([file.digest, launch.arms, launch.settings.as_json()], sort_keys=True)
    digest = hashlib.sha256(asked.encode()).hexdigest() if not actor else ""
    if may_resume:
        same = runs(project).filter(command_digest=digest, source__withdrawn_at=None).order_by("-pk")
        last = list(same[: len(launch.arms)])[::-1]
        if [(run.model, run.ince) for run in last] == launch.arms and not all(map(_is_complete, last)):
            return last
    planned = len(launch.settings.cases(list(launch.found.tasks.values())))
    create = partial(create_run, file, launch.settings, planned=planned, command_digest=digest)
    return [create(model, ince=ince, provenance=provenance(launch, model, ince=ince)) for model, ince in launch.arms]


def remaining_plan(chosen: Sequence[Run]) -> Plan:
    """For the tasks that these runs, which share a task file, have not scored yet."""
    found = tasks_in(chosen[0].task_file)
    work = [(Settings.of(run.settings), run.model, run.ince, open_cases(run, found)) for run in chosen]
    if not any(cases for *_, cases in work):
        raise RefusedError("Every task of this run is scored. Start a new run to try them again.")
    return plan_for(found, work)


@transaction.atomic
def start_runs(*, actor: Member | None, chosen: Sequence[Run], plan: Plan, cap: Cap) -> Job:
    """One job and one cap for them all. Without an actor the caller runs the job, in the foreground."""
    project = chosen[0].project
    for run in Run.objects.filter(pk__in=[run.pk for run in chosen]).select_for_update(of=["self"]):
        if run.source.withdrawn_at:
            raise RefusedError("The transcripts of this run were withdrawn, so it cannot go on.")
        if run.jobs.filter(state__in=Job.ACTIVE, in_foreground=False).exists():
            raise RefusedError("This run is already under way.")
    job = enqueue(
        project=project,
        actor=actor,
        kind=KIND,
        title=f"Simulate {', '.join(run.label for run in chosen)}",
        params={"runs": [run.pk for run in chosen]},
        page=page_of_runs(chosen),
        in_foreground=actor is None,
    )
    sending = allow_sending(job=job, plan=plan, cap=cap)
    # Its prompts repeat the transcripts, so withdrawing those must erase them too.
    sending.source_ids = [run.source_id for run in chosen]
    sending.save(update_fields=["source_ids"])
    for run in chosen:
        run.jobs.add(job)
    return job


@transaction.atomic
def launch_runs(*, actor: Member, launch: Launch, cap: Cap) -> list[Run]:
    created = create_runs(project=actor.project, actor=actor, launch=launch)
    start_runs(actor=actor, chosen=created, plan=launch.plan, cap=cap)
    return created


def page_of_runs(chosen: Sequence[Run]) -> str:
    if len(chosen) == 1:
        return project_url("simulation", chosen[0].project, chosen[0].pk)
    return f"{project_url('simulation-comparison', chosen[0].project)}?{'&'.join(f'runs={run.pk}' for run in chosen)}"


def erase_transcripts(*, source: Source) -> None:
    """For a withdrawn source: erases what quotes its text. The figures stay."""
    outcomes = list(Outcome.objects.filter(run__source=source).defer("steps"))
    for outcome in outcomes:
        outcome.steps, outcome.note = [], ""
        outcome.tests = [case | {"error": ""} for case in outcome.tests]
    Outcome.objects.bulk_update(outcomes, ["steps", "note", "tests"], batch_size=200)


def _is_complete(run: Run) -> bool:
    return run.outcomes.exclude(state=Outcome.State.UNSCORED).count() == run.planned


def create_run(file: TaskFile, settings: Settings, model: str, **fields: Any) -> Run:
    """With the source that its transcripts will go to."""
    fields |= {"track": settings.track, "settings": settings.as_json(), "token": secrets.token_hex(4)}
    run = Run(project=file.project, task_file=file, model=model, **fields)
    name = f"Simulation: {run.label}, {settings.track} track, {file.name}"
    run.source = Source.objects.create(project=file.project, name=name, is_simulated=True, imported_at=timezone.now())
    run.save()
    return run
