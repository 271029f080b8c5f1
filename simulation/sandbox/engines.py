"""The commands that start Python with no network and no view of the machine: bubblewrap, or a container engine."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from smellsort.errors import SmellsortError

NOBODY = 65534
IMAGE = "docker.io/library/python:3.11-slim"
HOW_TO_GET_ONE = (
    "On Linux install bubblewrap and python3 (for example, apt install bubblewrap python3). "
    "Elsewhere start Docker or Podman and pull the image: docker pull {image}"
)
_SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64")
# Older bubblewraps lack these, and within some containers the first cannot be used.
_NEWER_FLAGS = (("--disable-userns", "--size"), ("--size",), ())
# A fixed hash seed makes the order of a set, and so a verdict, the same on every run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1", "HOME": "/tmp"}


class NoSandboxError(SmellsortError):
    pass


@dataclass(frozen=True, slots=True)
class Limits:
    """For one test. Time is limited as CPU time first, so that a busy machine does not fail sound code."""

    cpu_seconds: int = 5
    wall_seconds: int = 20
    memory_bytes: int = 512 << 20
    processes: int = 32
    output_bytes: int = 1 << 20
    disk_bytes: int = 32 << 20


@dataclass(frozen=True, slots=True)
class Engine:
    """`command` ends with the interpreter. It is started as `user`, where there is one."""

    name: str
    command: tuple[str, ...]
    user: int | None = None
    limits_processes: bool = False


def container_image() -> str:
    return os.environ.get("SMELLSORT_SANDBOX_IMAGE") or IMAGE


def engines(limits: Limits, hidden: Sequence[Path]) -> Iterator[Engine]:
    """Those that are installed, best first. Whether one works is found by trying it."""
    if bwrap := shutil.which("bwrap"):
        # An unprivileged user cannot reach a Python under /root, so the system's is tried too.
        own = Path(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}")
        pythons = dict.fromkeys(path.resolve() for path in (own, Path("/usr/bin/python3")) if path.exists())
        for newer_flags, python in product(_NEWER_FLAGS, pythons):
            yield _bubblewrap(bwrap, python, limits, hidden, newer_flags)
    for name in ("podman", "docker"):
        if program := shutil.which(name):
            yield _container(name, program, limits)


def _bubblewrap(bwrap: str, python: Path, limits: Limits, hidden: Sequence[Path], newer_flags: Sequence[str]) -> Engine:
    wanted = [*map(Path, _SYSTEM), python.parent.parent / "lib", python]
    shown = [path for path in dict.fromkeys(wanted) if path.exists()]
    command = [bwrap, "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--as-pid-1"]
    command += ["--cap-drop", "ALL", "--clearenv", "--dev", "/dev", "--chdir", "/tmp"]
    for scratch in ("/tmp", "/dev/shm"):
        command += ["--size", str(limits.disk_bytes)] * ("--size" in newer_flags) + ["--tmpfs", scratch]
    command += ["--disable-userns"] * ("--disable-userns" in newer_flags)
    for path in shown:
        command += ["--symlink", str(path.readlink())] if path.is_symlink() else ["--ro-bind", str(path)]
        command.append(str(path))
    # Smellsort's own folder holds the starter set's answers, and may be installed beside the standard library.
    for folder in (path.resolve() for path in (*hidden, Path(__file__).parents[2])):
        if folder.is_dir() and any(folder.is_relative_to(path) for path in shown):
            command += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    for name, value in _ENVIRONMENT.items():
        command += ["--setenv", name, value]
    command += ["--remount-ro", "/dev", "--remount-ro", "/", str(python)]
    # The kernel exempts root from the limit on processes.
    return Engine("bubblewrap", tuple(command), user=NOBODY if os.geteuid() == 0 else None)


def _container(name: str, program: str, limits: Limits) -> Engine:
    command = [program, "run", "--rm", "--interactive", "--pull=never", "--network=none", "--read-only"]
    command += [f"--user={NOBODY}:{NOBODY}", "--cap-drop=ALL", "--security-opt=no-new-privileges"]
    command += [f"--pids-limit={limits.processes}", f"--memory={limits.memory_bytes}", "--workdir=/tmp"]
    command += [f"--tmpfs=/tmp:size={limits.disk_bytes},mode=1777"]
    command += [f"--env={variable}={value}" for variable, value in _ENVIRONMENT.items()]
    return Engine(name, (*command, container_image(), "python"), limits_processes=True)
