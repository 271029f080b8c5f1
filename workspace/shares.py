"""Reading and computing on several cores, for work that writes nothing to the database."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from typing import IO, TypeVar, cast

from django.conf import settings
from django.db import connection

from workspace.processes import start

Item = TypeVar("Item")
Result = TypeVar("Result")

# A process takes over a second to start, in which this many conversations are dealt with.
MIN_SHARE = 1000
_WORK = f"{__name__}.work_on_share"


def in_shares(work: Callable[[Sequence[Item]], Result], items: Sequence[Item], *, batch_size: int) -> Iterator[Result]:
    """What `work` gives for each batch, in order. Other processes take the batches in turn, so `work` is pickled."""
    batches = [items[at : at + batch_size] for at in range(0, len(items), batch_size)]
    count = min(settings.PROCESSES, len(items) // MIN_SHARE)
    # Another process could not see what an open transaction has written.
    if count < 2 or connection.in_atomic_block:
        yield from map(work, batches)
        return
    with ExitStack() as stack:
        tasks = (pickle.dumps((work, batches[first::count])) for first in range(count))
        helpers = [stack.enter_context(start(_WORK, task=task, output=subprocess.PIPE)) for task in tasks]
        for batch, helper in zip(batches, cycle(helpers)):
            try:
                result = pickle.load(cast(IO[bytes], helper.stdout))
            except (EOFError, pickle.UnpicklingError):
                # The helper has ended. Done here, the batch either succeeds or fails with its cause.
                result = work(batch)
            yield result


def work_on_share(task: bytes) -> None:
    """Each result is sent while the next is worked out."""
    work, batches = pickle.loads(task)
    with suppress(BrokenPipeError), ThreadPoolExecutor(1) as sender:
        sending = sender.submit(_send, b"")
        for batch in batches:
            result = pickle.dumps(work(batch))
            sending.result()
            sending = sender.submit(_send, result)


def _send(result: bytes) -> None:
    # With PYTHONUNBUFFERED, `sys.stdout` may write only a part.
    with open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
        pipe.write(result)
