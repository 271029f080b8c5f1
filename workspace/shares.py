"""Reading and computing on several cores, for work that writes nothing to the database."""

import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TypeVar

from django.conf import settings
from django.db import connection

from workspace.processes import start

Item = TypeVar("Item")
Result = TypeVar("Result")

# A process takes over a second to start, in which this many conversations are dealt with.
MIN_SHARE = 1000


def in_shares(work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]) -> Iterator[Result]:
    """What `work(items)` yields, in order. Other processes work ahead on the later items, so `work` is pickled."""
    # Another process could not see what an open transaction has written.
    count = 1 if connection.in_atomic_block else max(1, min(settings.PROCESSES, len(items) // MIN_SHARE))
    own, *others = (items[len(items) * at // count : len(items) * (at + 1) // count] for at in range(count))
    with ExitStack() as stack:
        helpers = []
        for share in others:
            # The file has no name, so that a killed process leaves no chat behind.
            file = stack.enter_context(tempfile.TemporaryFile())
            pickle.dump((work, share), file)
            results_at = file.tell()
            file.flush()
            helpers.append((stack.enter_context(start(f"{__name__}.work_on_share", output=file)), file, results_at))
        yield from work(own)
        for share, (helper, file, results_at) in zip(others, helpers, strict=True):
            if helper.wait():
                # Done here, it either succeeds or fails with its cause.
                yield from work(share)
                continue
            file.seek(results_at)
            while file.peek(1):
                yield pickle.load(file)


def work_on_share() -> None:
    """Its standard output is a file that holds the task, and takes the results after it."""
    with open(sys.stdout.fileno(), "r+b", closefd=False) as file:
        file.seek(0)
        work, share = pickle.load(file)
        file.seek(0, 2)
        for result in work(share):
            pickle.dump(result, file)
