"""What the child processes that run jobs do. Beside `serve` there is one, so that heavy work never slows a page."""

import threading
from contextlib import AbstractContextManager

from workspace.jobs.run import put_back_running_jobs, run_job
from workspace.jobs.workers import checked_in, poll_for_jobs
from workspace.processes import kept_running


def job_process() -> AbstractContextManager[None]:
    """Keeps one job process running for as long as the block runs."""
    return kept_running("job", f"{__name__}.work")


def work() -> None:
    try:
        with checked_in():
            poll_for_jobs(threading.Event())
    finally:
        put_back_running_jobs()


def run_jobs(*job_ids: str) -> None:
    """It passes over those that another process holds."""
    for job_id in job_ids:
        run_job(int(job_id))
