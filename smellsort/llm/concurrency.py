"""Waits on several model calls at once, while everything that touches a database stays on the calling thread."""

import math
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from smellsort.llm.errors import CallError

Item = TypeVar("Item")
Result = TypeVar("Result")

# How long cancelled work waits for the replies that are under way.
GRACE_SECONDS = 2

_worker = threading.local()


def map_concurrently(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int = 4,
    on_wait: Callable[[], object] | None = None,
) -> Generator[tuple[Item, Result | CallError], None, None]:
    """Yields each item with its result, or with the `CallError` that it met, in the order in which they finish.

    Any other error starts no further call, lets those under way be stored, and is then raised. `on_wait` runs about
    once a second, for a job to renew its lease, and may raise to stop the work within seconds.
    """
    crew, waiting = _Crew(work, on_wait, workers), iter(items)
    try:
        while True:
            for item in islice(waiting, workers - crew.running):
                crew.start(item)
            if not crew.running:
                return
            item, outcome = crew.next_finished()
            if isinstance(outcome, BaseException) and not isinstance(outcome, CallError):
                raise outcome
            yield item, outcome
    except (Exception, GeneratorExit):
        crew.wind_down()
        raise
    finally:
        crew.close()


def on_calling_thread(action: Callable[[], Result]) -> Result:
    crew: _Crew | None = getattr(_worker, "crew", None)
    if crew is None:
        return action()
    future: Future[Result] = Future()
    crew.inbox.put(partial(_settle, future, action))
    while not wait([future], timeout=1).done:
        if crew.is_closed:
            raise CancelledError
    return future.result()


def pause(seconds: float) -> None:
    """Sleeps, unless the work that this thread belongs to is stopping."""
    crew: _Crew | None = getattr(_worker, "crew", None)
    if crew is None:
        time.sleep(max(seconds, 0))
    elif crew.stopping.wait(max(seconds, 0)):
        raise CancelledError


def _settle(future: Future[Result], action: Callable[[], Result]) -> None:
    try:
        future.set_result(action())
    except Exception as error:
        future.set_exception(error)


class _Crew:
    def __init__(self, work: Callable[[Any], Any], on_wait: Callable[[], object] | None, workers: int) -> None:
        # Unlike ThreadPoolExecutor's, its threads do not make Ctrl-C wait for a slow model.
        self.pool = ThreadPool(workers, initializer=setattr, initargs=(_worker, "crew", self))
        self.inbox: queue.SimpleQueue[Callable[[], None] | tuple[Any, Any]] = queue.SimpleQueue()
        self.stopping = threading.Event()
        self.running = 0
        self.is_closed = False
        self._deadline = math.inf
        self._work, self._on_wait = work, on_wait
        self._next_beat = time.monotonic() + 1

    def start(self, item: object) -> None:
        def report(outcome: object) -> None:
            self.inbox.put((item, outcome))

        self.pool.apply_async(self._work, [item], callback=report, error_callback=report)
        self.running += 1

    def next_finished(self) -> tuple[Any, Any]:
        while time.monotonic() < self._deadline:
            self._beat()
            try:
                message = self.inbox.get(timeout=1)
            except queue.Empty:
                continue
            if isinstance(message, tuple):
                self.running -= 1
                return message
            message()
        raise CancelledError

    def wind_down(self) -> None:
        self.stopping.set()
        while self.running and time.monotonic() < self._deadline:
            # The error that stopped the work is the one to report.
            with suppress(Exception):
                self.next_finished()

    def close(self) -> None:
        self.is_closed = True
        self.stopping.set()
        self.pool.terminate()

    def _beat(self) -> None:
        if self._on_wait and time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + 1
            try:
                self._on_wait()
            except Exception:
                self._on_wait, self._deadline = None, time.monotonic() + GRACE_SECONDS
                raise
