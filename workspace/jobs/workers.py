"""What a process that runs jobs does between them: it shows that it is alive, and finds work that nobody holds."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import Error as AnyDatabaseError
from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from workspace.jobs import leases
from workspace.jobs.run import run_job
from workspace.models import Job, Worker

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
# Jobs that compute share one core and its memory. Those that wait for a model do not count.
LOCAL_JOBS_AT_ONCE = 3


def worker_is_running() -> bool:
    return Worker.objects.filter(seen_at__gte=Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)).exists()


def check_in() -> None:
    Worker.objects.update_or_create(name=f"{socket.gethostname()}:{os.getpid()}", defaults={"seen_at": Now()})
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    _fail_abandoned_commands()


@contextmanager
def checked_in() -> Iterator[None]:
    check_in()
    with leases.repeating(check_in):
        yield


def _fail_abandoned_commands() -> None:
    """A killed command is not resumed behind its user's back: it may have been killed to stop it spending."""
    long_ago = Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    abandoned = Q(state=Job.State.RUNNING) | Q(parent=None, created_at__lt=long_ago) | Q(parent__state=Job.State.FAILED)
    leases.claimable().filter(abandoned, in_foreground=True).update(
        state=Job.State.FAILED, error="The command that ran it was stopped. Run it again.", finished_at=Now()
    )


def unclaimed_job_ids() -> list[int]:
    return list(leases.claimable().filter(in_foreground=False).order_by("pk").values_list("pk", flat=True))


def run_unclaimed_jobs() -> None:
    while ids := unclaimed_job_ids():
        run_job(ids[0])


def start_thread(job_id: int) -> threading.Thread:
    def run() -> None:
        try:
            run_job(job_id)
        except AnyDatabaseError as error:
            logger.warning("Job %s waits for the database: %s", job_id, error)
        finally:
            connection.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def poll_for_jobs(stop: threading.Event) -> None:
    """Gives each job a thread, so that a slow one holds up no other. A job runs its own parts."""
    threads: dict[tuple[int, bool], threading.Thread] = {}
    waiting = leases.claimable().filter(in_foreground=False, parent=None).order_by("pk")
    while not stop.wait(POLL_SECONDS):
        threads = {key: thread for key, thread in threads.items() if thread.is_alive()}
        try:
            found = [(pk, sending is None) for pk, sending in waiting.values_list("pk", "sending")]
        except AnyDatabaseError as error:
            logger.warning("Jobs wait for the database: %s", error)
            connection.close()
            stop.wait(2)
            continue
        for pk, is_local in found:
            is_full = is_local and sum(local for _, local in threads) >= LOCAL_JOBS_AT_ONCE
            if not is_full and (pk, is_local) not in threads:
                threads[pk, is_local] = start_thread(pk)
    for thread in threads.values():
        thread.join()
    connection.close()
