"""Runs a solution's tests in the first sandbox that works on this machine."""

import json
import re
import subprocess
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from simulation.sandbox.engines import HOW_TO_GET_ONE, Engine, Limits, NoSandboxError, container_image, engines
from smellsort.encoding import storable
from smellsort.errors import SmellsortError

_STARTING_SECONDS = 60


class SandboxError(SmellsortError):
    """The sandbox itself failed, which says nothing about the code."""


@dataclass(frozen=True, slots=True)
class CaseResult:
    name: str
    passed: bool
    error: str


@dataclass(frozen=True, slots=True)
class Sandbox:
    engine: Engine
    limits: Limits
    python: str = ""

    def __str__(self) -> str:
        return f"{self.engine.name}, Python {self.python}"

    def run_tests(self, sources: Sequence[str], tests: str) -> list[CaseResult]:
        """Each `test_…` function of `tests`, in a new process that has first run `sources` as the module `solution`."""
        names = case_names(tests)
        errors = self._run(sources, tests, names)["errors"]
        return [CaseResult(name, not error, storable(error)) for name, error in zip(names, errors, strict=True)]

    def _run(self, sources: Sequence[str], tests: str, names: list[str]) -> dict[str, Any]:
        limits = replace(self.limits, processes=0) if self.engine.limits_processes else self.limits
        job = {"sources": list(sources), "tests": tests, "names": names, "limits": asdict(limits)}
        harness = Path(__file__).with_name("harness.py").read_text(encoding="utf-8")
        user = self.engine.user
        try:
            done = subprocess.run(
                [*self.engine.command, "-S", "-B", "-c", harness],
                input=json.dumps(job).encode(),
                capture_output=True,
                timeout=_STARTING_SECONDS + len(names) * limits.wall_seconds,
                user=user,
                group=user,
                extra_groups=None if user is None else [],
            )
        except subprocess.TimeoutExpired:
            raise SandboxError(f"{self.engine.name} did not finish.") from None
        except OSError as error:
            raise SandboxError(f"{self.engine.name} could not be started: {error.strerror}.") from None
        try:
            return json.loads(done.stdout)
        except ValueError:
            said = " ".join(done.stderr.decode(errors="replace").split())[-300:]
            raise SandboxError(f"{self.engine.name} failed: {said or f'exit status {done.returncode}'}") from None


def case_names(tests: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"^def (test\w*)\(\s*\)", tests, re.MULTILINE)))


def find_sandbox(limits: Limits | None = None, *, hidden: Sequence[Path] = ()) -> Sandbox:
    """`hidden` names folders that must stay unseen even if they lie among the system's libraries."""
    limits, faults = limits or Limits(), {}
    for engine in engines(limits, hidden):
        try:
            report = Sandbox(engine, limits)._run([], "def test(): pass", ["test"])
        except SandboxError as error:
            faults[engine.name] = str(error)
            continue
        if report["errors"] == [""]:
            return Sandbox(engine, limits, report["python"])
        faults[engine.name] = f"{engine.name} failed: {report['errors'][0]}"
    advice = HOW_TO_GET_ONE.format(image=container_image())
    raise NoSandboxError(
        "\n".join(["Generated code runs only in a sandbox, and none works here.", *faults.values(), advice])
    )
