"""The first process inside the sandbox. It reads a job as JSON, runs each test in a child, and reports as JSON.

It never runs generated code itself, and the children cannot reach its output. A test has passed only when its child
sends back a random token after the test has returned, so neither an exit status nor printed text can pass one.
It may run on another Python than Smellsort's, so it uses only the standard library of 3.8.
"""

from __future__ import annotations

import contextlib
import json
import os
import resource
import select
import signal
import sys
import time
import types
from typing import Any, NoReturn

LOADED = b"loaded\n"
KEPT_BYTES = 500


def main() -> None:
    # With no handler, the first process of a namespace cannot be signalled from within it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    job = json.load(sys.stdin.buffer)
    errors: list[str] = []
    for name in job["names"]:
        has_loaded, error = supervise(job, name)
        errors.append(error)
        if not has_loaded:
            errors += [error] * (len(job["names"]) - len(errors))
            break
    json.dump({"python": sys.version.split()[0], "errors": errors}, sys.stdout)


def supervise(job: dict[str, Any], name: str) -> tuple[bool, str]:
    """Whether the solution loaded, and why the test failed, which is empty if it passed."""
    token = os.urandom(16).hex().encode()
    (verdict, verdict_end), (output, output_end) = os.pipe(), os.pipe()
    child = os.fork()
    if child == 0:
        run_test(job, name, token, verdict_end, output_end)
    os.close(verdict_end)
    os.close(output_end)
    said, breach = listen(verdict, output, job["limits"])
    status = end(child)
    os.close(verdict)
    os.close(output)
    has_loaded = said.startswith(LOADED)
    said = said[len(LOADED) :] if has_loaded else said
    if said.strip() == token and not breach:
        return True, ""
    if os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGXCPU:
        breach = "It ran out of time."
    return has_loaded, breach or said.decode(errors="replace").strip() or "It ended before the test was over."


def listen(verdict: int, output: int, limits: dict[str, int]) -> tuple[bytes, str]:
    """What the child says on `verdict`, up to its last line, and any limit that it passes meanwhile."""
    deadline, pipes, said, printed = time.monotonic() + limits["wall_seconds"], [verdict, output], b"", 0
    while verdict in pipes and (said == LOADED or not said.endswith(b"\n")):
        ready = select.select(pipes, [], [], max(0, deadline - time.monotonic()))[0]
        if time.monotonic() >= deadline:
            return said, "It ran out of time."
        for pipe in ready:
            data = os.read(pipe, 1 << 16)
            printed += len(data)
            said = (said + data)[: 2 * KEPT_BYTES] if pipe == verdict else said
            if not data:
                pipes.remove(pipe)
        if printed > limits["output_bytes"]:
            return said, "It printed too much."
    return said, ""


def end(child: int) -> int:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    # Orphans fall to this process, and would count against the next test's limit.
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-child, 0)
    return status


def run_test(job: dict[str, Any], name: str, token: bytes, verdict: int, output: int) -> NoReturn:
    write, leave, own_id = os.write, os._exit, os.getpid()
    try:
        os.setsid()
        os.dup2(output, 1)
        os.dup2(output, 2)
        set_limits(job["limits"])
        tests = compile(job["tests"], "tests.py", "exec", dont_inherit=True)
        solution = sys.modules["solution"] = types.ModuleType("solution")
        for source in job["sources"]:
            exec(compile(source, "solution.py", "exec", dont_inherit=True), vars(solution))
        write(verdict, LOADED)
        # Names are copied, so that a test's helper never replaces one of the solution's, or the reverse.
        scope = {key: value for key, value in vars(solution).items() if key not in vars(sys.modules["builtins"])}
        exec(tests, scope)
        scope[name]()
        if os.getpid() == own_id:
            write(verdict, token + b"\n")
    except BaseException as error:
        described = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
        write(verdict, described.encode(errors="replace")[:KEPT_BYTES] + b"\n")
    finally:
        leave(0)


def set_limits(limits: dict[str, int]) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (limits["cpu_seconds"], limits["cpu_seconds"] + 1))
    for kind, most in (
        (resource.RLIMIT_AS, limits["memory_bytes"]),
        (resource.RLIMIT_FSIZE, limits["disk_bytes"]),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(kind, (most, most))
    if limits["processes"]:
        resource.setrlimit(resource.RLIMIT_NPROC, (limits["processes"], limits["processes"]))


if __name__ == "__main__":
    main()
