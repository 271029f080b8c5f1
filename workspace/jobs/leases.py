"""A worker owns a job only while its lease is fresh. A dead worker's lease runs out, and another resumes the job."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error as AnyDatabaseError
from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from workspace.models import Job

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """Another worker has taken the job over."""


def claimable() -> QuerySet[Job]:
    return Job.objects.filter(Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, lease_until__lt=Now()))


def claim(job_id: int) -> Job | None:
    lease = uuid.uuid4().hex
    taken = {"state": Job.State.RUNNING, "lease": lease, "lease_until": _expiry(), "attempts": F("attempts") + 1}
    if not claimable().filter(pk=job_id).update(**taken):
        return None
    return Job.objects.select_related("project", "actor").filter(pk=job_id, lease=lease).first()


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease, state=Job.State.RUNNING)


def renew(job: Job, **changes: Any) -> bool:
    """False when the lease is lost or someone has asked to cancel."""
    return bool(held(job).filter(cancel_requested=False).update(lease_until=_expiry(), **changes))


def _expiry() -> Any:
    # The database's clock, since workers on several machines may disagree about the time.
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


@contextmanager
def repeating(beat: Callable[[], object]) -> Iterator[None]:
    """Calls `beat` from a thread, three times in each lease, for as long as the block runs."""
    stop = threading.Event()

    def keep_beating() -> None:
        while not stop.wait(settings.JOB_LEASE_SECONDS / 3):
            try:
                beat()
            except AnyDatabaseError as error:
                logger.warning("A heartbeat was missed: %s", error)
            finally:
                connection.close()

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()


def kept_alive(job: Job) -> AbstractContextManager[None]:
    return repeating(lambda: held(job).update(lease_until=_expiry()))
