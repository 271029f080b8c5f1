"""Extra processes that share a job's parts, on a machine that has no Celery workers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from django.conf import settings

from workspace.processes import start

RUN_JOBS = "workspace.jobs.process.run_jobs"
# A process takes about as long to start as a part takes to run.
MIN_PARTS = 3


@contextmanager
def helping(part_ids: Sequence[int]) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(settings.PROCESSES - 1 if len(part_ids) >= MIN_PARTS else 0):
            stack.enter_context(start(RUN_JOBS, *part_ids))
        yield
