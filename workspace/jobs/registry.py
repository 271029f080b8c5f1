"""Maps a job's stored kind to the function that runs it. Features register theirs in a `jobs` module."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from workspace.features import feature_modules

if TYPE_CHECKING:
    from workspace.jobs.run import JobRun

Runner = Callable[["JobRun"], dict[str, Any]]
_runners: dict[str, Runner] = {}


def job_kind(name: str) -> Callable[[Runner], Runner]:
    """The function returns the job's result, and must be safe to start again from its last checkpoint."""

    def register(runner: Runner) -> Runner:
        _runners[name] = runner
        return runner

    return register


def runner_for(kind: str) -> Runner:
    if kind not in _runners:
        feature_modules("jobs")
    return _runners[kind]
