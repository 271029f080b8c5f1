"""Runs a job within a command, with its progress on standard error."""

import sys
from typing import Any

from smellsort.errors import SmellsortError
from workspace.jobs.run import run_job
from workspace.models import Job


def run_in_foreground(job: Job) -> dict[str, Any]:
    """Returns the job's result, or raises its error."""
    on_terminal = sys.stderr.isatty()
    try:
        run_job(job.pk, _show_progress if on_terminal else None)
    finally:
        if on_terminal:
            _overwrite_line("")
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise SmellsortError(job.error or "The job was cancelled. What it had saved is kept.")
    return job.result


def _show_progress(job: Job) -> None:
    amount = f"{job.done / job.total:.0%}" if job.total else f"{job.done:,}"
    _overwrite_line(f"{job.title}: {amount} {job.message}")


def _overwrite_line(text: str) -> None:
    print(f"\r{text:<79.79}\r", end="", file=sys.stderr, flush=True)
