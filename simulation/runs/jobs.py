from contextlib import closing
from dataclasses import replace
from typing import Any

from ingest.explore.indexing import request_indexing
from simulation.models import Outcome, Run
from simulation.runs.actions import KIND
from simulation.runs.planning import sandbox_for
from simulation.runs.queries import open_cases, runs
from simulation.runs.settings import Settings
from simulation.sandbox import Sandbox
from simulation.tasks.queries import tasks_in
from simulation.tracks.attempt import Stage
from simulation.tracks.registry import play
from smellsort.errors import RefusedError
from smellsort.llm import CallError, map_concurrently
from smellsort.plurals import counted
from workspace.endpoints.clients import JobModels
from workspace.jobs.run import JobRun, gaps, job_kind


@job_kind(KIND)
def simulate(job: JobRun) -> dict[str, Any]:
    """Stored outcomes are the checkpoint. A task that was under way starts again, and gets its stored replies."""
    from simulation.runs import transcripts
    from smellsort.detection import load_detector

    chosen = list(runs(job.project).filter(pk__in=job.params["runs"]).order_by("pk"))
    if not chosen:
        raise RefusedError("This run has been deleted.")
    found, models, detector = tasks_in(chosen[0].task_file), JobModels(job.job), load_detector("rules")
    sandbox = sandbox_for(Settings.of(chosen[0].settings))
    stages = {run: _stage(run, models, sandbox) for run in chosen}
    # Task by task and not run by run, so that work which stops early still has pairs to compare.
    order = {key: place for place, key in enumerate(found.tasks)}
    work = [(run, task, level) for run in chosen for task, level in open_cases(run, found)]
    work.sort(key=lambda item: (order[item[1].id], item[2]))
    total = sum(run.planned for run in chosen)
    job.progress(done=total - len(work), total=total)
    workers = max(client.endpoint.concurrency for stage in stages.values() for client in stage.clients.values())
    attempts = map_concurrently(
        lambda item: play(item[0].track, item[1], item[2], stages[item[0]]),
        work,
        workers=workers,
        on_wait=lambda: job.progress(message=models.wait_reason or counted(models.budget.calls, "call")),
    )
    with closing(attempts):
        for (run, _, _), attempt in attempts:
            assert not isinstance(attempt, CallError), "`play` turns these into unscored attempts."
            transcript = transcripts.prepare(attempt, detector)
            with job.batch(done=job.job.done + 1):
                transcripts.store(run, attempt, transcript)
    request_indexing(project=job.project)
    outcomes = Outcome.objects.filter(run__in=chosen)
    unscored = outcomes.filter(state=Outcome.State.UNSCORED)
    spent = {"calls": models.budget.calls, "tokens": models.budget.tokens}
    reason = unscored.values_list("note", flat=True).first() or ""
    return {"runs": [run.pk for run in chosen], **spent, **gaps(unscored.count(), outcomes.count(), "task", reason)}


def _stage(run: Run, models: JobModels, sandbox: Sandbox | None) -> Stage:
    from smellsort.ince import Options

    settings = Settings.of(run.settings)
    # Real chats were masked when the tasks were read. Masking again would alter the code that is being judged.
    shared = {"scope": run.token, "seed": settings.seed, "masks": False, "attempts": settings.answer_tries}
    clients = {
        role: models.client(reference, temperature=settings.temperature if role == "model" else 0.0, **shared)
        for role, reference in settings.cast(run.model, ince=run.ince).items()
    }
    options = replace(Options.without(settings.without), max_repairs=settings.max_repairs)
    return Stage(clients, options if run.ince else None, sandbox, settings.max_turns, settings.reply_tokens)
