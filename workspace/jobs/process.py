"""The child process that runs jobs beside `serve`, so that heavy work never slows a page down."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

logger = logging.getLogger(__name__)

# The packages' folder is passed on because `manage.py` finds them without their being installed.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from workspace.jobs.process import work; work()"


@contextmanager
def job_process() -> Iterator[None]:
    """Keeps one job process running for as long as the block runs."""
    stop = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stop], daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def _supervise(stop: threading.Event) -> None:
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).resolve().parents[2])]
    while not stop.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE) as child:
            while child.poll() is None and not stop.wait(0.5):
                pass
        if not stop.is_set():
            logger.warning("The job process ended with status %s, and is started again.", child.returncode)
            stop.wait(1)


def work() -> None:
    import django

    signal.signal(signal.SIGINT, signal.default_int_handler)
    # On Windows, importing NumPy hangs while a thread reads standard input, so the pipe gets another descriptor.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=_end_with_parent, args=[pipe], daemon=True).start()
    try:
        django.setup()
        from workspace.jobs.run import put_back_running_jobs
        from workspace.jobs.workers import checked_in, poll_for_jobs

        try:
            with checked_in():
                poll_for_jobs(threading.Event())
        finally:
            put_back_running_jobs()
    except KeyboardInterrupt:
        os._exit(0)


def _end_with_parent(pipe: int) -> None:
    """The pipe closes however the parent ends. The interrupt lets running jobs hand their leases back."""
    os.read(pipe, 1)
    signal.raise_signal(signal.SIGINT)
    threading.Event().wait(3)
    os._exit(1)
