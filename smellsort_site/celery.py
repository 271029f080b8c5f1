"""The Celery worker: one task that runs a job by its id, and a sweep that repeats what the broker has lost."""

import logging
from typing import Any

from celery import bootsteps
from django.conf import settings
from django.db import Error as AnyDatabaseError
from django.db import close_old_connections, connection

from workspace.jobs.broker import TASK_NAME, announce, celery_app
from workspace.jobs.run import run_job
from workspace.jobs.workers import check_in, start_thread, unclaimed_job_ids
from workspace.models import Sending

logger = logging.getLogger(__name__)

app = celery_app()


@app.task(name=TASK_NAME)
def run_job_task(job_id: int) -> None:
    close_old_connections()
    if Sending.objects.filter(job=job_id).exists():
        start_thread(job_id)  # It mostly waits for a model, and must not keep this process from other jobs.
    else:
        run_job(job_id)


def sweep() -> None:
    try:
        check_in()
        announce(unclaimed_job_ids())
    except AnyDatabaseError as error:
        logger.warning("The sweep waits for the database: %s", error)
    finally:
        # The pool forks from this process, and a child must not inherit its connection.
        connection.close()


class Sweeper(bootsteps.StartStopStep):
    requires = {"celery.worker.components:Pool"}

    def start(self, worker: Any) -> None:
        sweep()
        worker.timer.call_repeatedly(settings.JOB_LEASE_SECONDS / 3, sweep)


app.steps["worker"].add(Sweeper)
