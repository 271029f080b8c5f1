"""Child processes that end with their parent, however that ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

logger = logging.getLogger(__name__)

# The packages' folder is passed on because `manage.py` finds them without their being installed.
_START = "import sys; sys.path.insert(0, sys.argv[1]); from workspace.processes import _main; _main(*sys.argv[2:])"


def start(
    function: str, *arguments: object, sockets: Sequence[int] = (), output: int | None = None, task: bytes = b""
) -> subprocess.Popen[bytes]:
    """Runs the function with that dotted name on the arguments, as text, and on `task` if there is one.

    Leaving the process's block stops it.
    """
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).resolve().parents[1]), function, str(len(task))]
    child = subprocess.Popen([*command, *map(str, arguments)], stdin=subprocess.PIPE, stdout=output, pass_fds=sockets)
    with suppress(BrokenPipeError), open(cast(IO[bytes], child.stdin).fileno(), "wb", closefd=False) as pipe:
        pipe.write(task)
    return child


@contextmanager
def kept_running(name: str, function: str, *arguments: object, sockets: Sequence[int] = ()) -> Iterator[None]:
    stop = threading.Event()

    def supervise(child: subprocess.Popen[bytes]) -> None:
        while True:
            with child:
                while child.poll() is None and not stop.wait(0.5):
                    pass
            if stop.wait(1):
                return
            logger.warning("The %s process ended with status %s, and is started again.", name, child.returncode)
            child = start(function, *arguments, sockets=sockets)

    supervisor = threading.Thread(target=supervise, args=[start(function, *arguments, sockets=sockets)], daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def _main(function: str, task_size: str, *arguments: str) -> None:
    task = sys.stdin.buffer.read(int(task_size))

    import django
    from django.utils.module_loading import import_string

    signal.signal(signal.SIGINT, signal.default_int_handler)
    # On Windows, importing NumPy hangs while a thread reads standard input, so the pipe gets another descriptor.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=_end_with_parent, args=[pipe], daemon=True).start()
    try:
        django.setup()
        import_string(function)(*arguments, *([task] if task else []))
    except KeyboardInterrupt:
        os._exit(128 + signal.SIGINT)
    os._exit(0)


def _end_with_parent(pipe: int) -> None:
    """The pipe closes however the parent ends. The interrupt lets running jobs hand their leases back."""
    os.read(pipe, 1)
    signal.raise_signal(signal.SIGINT)
    threading.Event().wait(3)
    os._exit(1)
