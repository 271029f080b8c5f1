"""Runs one job by its id. The job process, a Celery task and a command all come through here."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.dispatch import Signal

from smellsort.errors import SmellsortError
from smellsort.plurals import counted
from workspace.jobs import leases
from workspace.jobs.broker import announce
from workspace.jobs.helpers import helping
from workspace.models import Job
from workspace.outages import describe_outage

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 4
# SQLite has one writer and no queue for it: without a pause between batches, annotators' saves starve.
SQLITE_GAP_SECONDS = 0.025
PROGRESS_GAP_SECONDS = 0.5

Listener = Callable[[Job], None]
# Sent with `job` when a job that is no part of another is done.
job_ended = Signal()


class JobCancelledError(Exception):
    pass


class JobRun:
    """What a job's function works with."""

    def __init__(self, job: Job, listener: Listener | None = None) -> None:
        self.job = job
        self.project = job.project
        self.actor = job.actor
        self.params: dict[str, Any] = job.params
        self._listener = listener
        self._last_write = 0.0

    @property
    def checkpoint(self) -> dict[str, Any]:
        """What the last committed batch left; empty on a first start."""
        return self.job.checkpoint

    @contextmanager
    def batch(self, **progress: Any) -> Iterator[None]:
        """Commits the block's writes together with `checkpoint`, `done`, `total` and `message`.

        Keep the block to about 50 ms, and do the reading and computing before it. The block may also change
        `self.checkpoint` in place.
        """
        if connection.vendor == "sqlite":
            time.sleep(max(0.0, self._last_write + SQLITE_GAP_SECONDS - time.monotonic()))
        with transaction.atomic():
            self._save(attempts=1, **progress)
            yield
            leases.held(self.job).update(checkpoint=self.checkpoint)
        self._last_write = time.monotonic()

    def progress(self, **progress: Any) -> None:
        """Reports `done`, `total` or `message`, and stops a cancelled job. Cheap enough to call for every item."""
        if "total" in progress or time.monotonic() - self._last_write >= PROGRESS_GAP_SECONDS:
            self._save(**progress)
            self._last_write = time.monotonic()

    def fan_out(self, kind: str, parts: Sequence[dict[str, Any]], *, is_heavy: bool = False) -> list[dict[str, Any]]:
        """Runs a job of `kind` for each set of parameters, and returns their results in order.

        Idle workers take parts, and so does this one, so that a single worker is enough. Where there are no
        workers to share it with, work that `is_heavy` on the processor gets a process for each further core.
        """
        self._create_parts(kind, parts)
        mine = self.job.parts.filter(kind=kind).order_by("part")
        has_workers = settings.BROKER_URL and not self.job.in_foreground
        with helping(list(mine.values_list("pk", flat=True)) if is_heavy and not has_workers else []):
            self._work_through(mine, len(parts))
        return list(mine.values_list("result", flat=True))

    def _work_through(self, parts: QuerySet[Job], total: int) -> None:
        while waiting := parts.exclude(state=Job.State.DONE).count():
            self._save(done=total - waiting, total=total, attempts=1)
            if stopped := parts.filter(state__in=(Job.State.FAILED, Job.State.CANCELLED)).first():
                raise SmellsortError(stopped.error or "A part of the job was cancelled.")
            if free := (leases.claimable() & parts).order_by("part").first():
                run_job(free.pk, self._listener)
            else:
                time.sleep(0.2)

    def _create_parts(self, kind: str, parts: Sequence[dict[str, Any]]) -> None:
        job = self.job
        shared = {"project": job.project, "actor": job.actor, "title": job.title, "in_foreground": job.in_foreground}
        rows = [Job(parent=job, kind=kind, part=part, params=params, **shared) for part, params in enumerate(parts)]
        with self.batch():
            Job.objects.bulk_create(rows, ignore_conflicts=True)
        if not job.in_foreground:
            announce(job.parts.filter(state=Job.State.QUEUED).values_list("pk", flat=True))

    def _save(self, **changes: Any) -> None:
        if not leases.renew(self.job, **changes):
            raise JobCancelledError if leases.held(self.job).exists() else leases.LeaseLostError
        for field, value in changes.items():
            setattr(self.job, field, value)
        if self._listener:
            self._listener(self.job)


Runner = Callable[[JobRun], dict[str, Any]]
_runners: dict[str, Runner] = {}
_running: dict[int, Job] = {}


def job_kind(name: str) -> Callable[[Runner], Runner]:
    """Registers the function that runs a kind of job. It must be safe to start again from its last checkpoint."""

    def register(runner: Runner) -> Runner:
        _runners[name] = runner
        return runner

    return register


def gaps(failed: int, total: int, noun: str, reason: str) -> dict[str, Any]:
    """The part of a result that tells of unscored work. The job then offers to run again, for that work alone."""
    if not failed:
        return {"failed": 0}
    warning = f"{failed:,} of {counted(total, noun)} went unscored, because a call failed. {reason}".strip()
    return {"failed": failed, "all_failed": failed >= total, "warning": warning}


def put_back_running_jobs() -> None:
    """For a process that is ending, so that the next need not wait for its leases to run out."""
    for job in _running.copy().values():
        _put_back(job)


def run_job(job_id: int, listener: Listener | None = None) -> None:
    """Does nothing when the job is finished or another worker holds it, so a repeated message is harmless."""
    job = leases.claim(job_id)
    if job is None:
        return
    _running[job.pk] = job
    try:
        with leases.kept_alive(job):
            result = _attempt(JobRun(job, listener))
    except leases.LeaseLostError:
        logger.warning("Job %s was taken over by another worker.", job.pk)
    except JobCancelledError:
        _finish(job, Job.State.CANCELLED)
    except KeyboardInterrupt:
        _put_back(job)
        raise
    except (OperationalError, InterfaceError) as error:
        if connection.connection and not connection.is_usable():
            connection.close()
        _retry_or_fail(job, describe_outage(error, for_operator=job.in_foreground))
    except Exception as error:
        _finish(job, Job.State.FAILED, error=_explain(job, error))
    else:
        # A command reports its gaps itself.
        if result.get("all_failed") and not job.in_foreground:
            _finish(job, Job.State.FAILED, result=result, error=result["warning"])
        else:
            _finish(job, Job.State.DONE, result=result)
            if job.parent_id is None:
                job_ended.send_robust(Job, job=job)
    finally:
        _running.pop(job.pk, None)


def _attempt(run: JobRun) -> dict[str, Any]:
    if run.job.cancel_requested:
        raise JobCancelledError
    if run.job.attempts > MAX_ATTEMPTS:
        raise SmellsortError(f"Its worker died {MAX_ATTEMPTS} times at the same place, perhaps for want of memory.")
    return _runners[run.job.kind](run)


def _explain(job: Job, error: Exception) -> str:
    if isinstance(error, SmellsortError):
        return str(error)
    if isinstance(error, OSError):
        return describe_outage(error, for_operator=job.in_foreground)
    logger.error("Job %s failed.", job.pk, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped it. The log has the details."


def _retry_or_fail(job: Job, reason: str) -> None:
    if job.in_foreground or job.attempts >= MAX_ATTEMPTS:
        _finish(job, Job.State.FAILED, error=reason)
    else:
        _put_back(job)


def _put_back(job: Job) -> None:
    if job.in_foreground:
        _finish(job, Job.State.CANCELLED)
    else:
        leases.held(job).update(state=Job.State.QUEUED)


def _finish(job: Job, state: Job.State, **outcome: Any) -> None:
    with transaction.atomic():
        if leases.held(job).update(state=state, finished_at=Now(), message="", **outcome):
            job.parts.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=Now())
