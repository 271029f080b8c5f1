"""Wall time and peak memory of commands."""

import os
import subprocess
import sys
from pathlib import Path

from tests.deployment import Deployment

PROJECT = ("--project", "benchmark")
FLOOR = Path(__file__).with_name("floor.py")
# A child's peak memory starts from its parent's, so the parent must be a small process.
LAUNCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def report(name: str, figure: str) -> None:
    print(f"{name:<52}{figure}", flush=True)


def measure(deployment: Deployment, name: str, command: list[object]) -> None:
    os.sync()
    launcher = [sys.executable, "-c", LAUNCH, *map(str, command)]
    done = subprocess.run(launcher, env=deployment.environment, cwd=deployment.folder, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{name} failed.")
    seconds, cpu, kibibytes = map(float, done.stdout.split())
    report(name, f"{seconds:8.2f} s {cpu:8.2f} s of CPU {kibibytes * 1024 / 1e6:6.0f} MB")


def measure_command(deployment: Deployment, *arguments: object) -> None:
    measure(deployment, str(arguments[0]), [*deployment.command, *arguments])


def measure_import(deployment: Deployment, corpus: Path) -> None:
    deployment.enrol(PROJECT[1], "expert")
    measure_command(deployment, "--help")
    measure(deployment, "bare sqlite3", [sys.executable, FLOOR, corpus])
    measure_command(deployment, "import", corpus, *PROJECT)


def measure_split(deployment: Deployment, _: Path) -> None:
    measure_command(deployment, "split", *PROJECT)
    indexing = "from workspace.jobs.workers import run_unclaimed_jobs as run; run()"
    measure(deployment, "search index", [*deployment.command, "shell", "--no-imports", "-c", indexing])


def measure_output(deployment: Deployment, _: Path) -> None:
    measure_command(deployment, "dump", "conversations", *PROJECT)
    measure_command(deployment, "backup", "backup.zip")
