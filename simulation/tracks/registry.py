"""The tracks by name, what each needs of a task, and the one way to play one."""

from dataclasses import dataclass
from importlib import import_module

from simulation.sandbox import SandboxError
from simulation.tasks.task import Task
from simulation.tracks.attempt import Attempt, DeclinedError, Stage
from smellsort.llm import CallError


@dataclass(frozen=True, slots=True)
class Track:
    """`needs` names fields of a task, and `roles` the models beside the one under test."""

    name: str
    title: str
    needs: tuple[str, ...]
    roles: tuple[str, ...]

    @property
    def runs_code(self) -> bool:
        return "tests" in self.needs

    def lacks(self, task: Task) -> list[str]:
        return [need for need in self.needs if not getattr(task, need)]


TRACKS = {
    track.name: track
    for track in (
        Track("feedback", "Feedback", ("checklist",), ("judge", "user")),
        Track("direct", "Direct Generation", ("tests",), ()),
        Track("interactive", "Interactive Dialogue", ("requirements", "tests"), ("user",)),
    )
}


def play(track: str, task: Task, level: str, stage: Stage) -> Attempt:
    """A failure of an endpoint, the judge, the simulated user or the sandbox leaves the attempt unscored."""
    attempt = Attempt(task, level, stage)
    try:
        import_module(f"simulation.tracks.{track}").play(attempt)
    except DeclinedError as error:
        attempt.is_solved, attempt.tests, attempt.note = False, [], str(error)
    except (CallError, SandboxError) as error:
        attempt.is_scored, attempt.is_solved, attempt.note = False, False, str(error)
    return attempt
