"""What someone asks for when they start runs."""

from dataclasses import asdict, dataclass
from typing import Any

from simulation.tasks.task import LEVELS, NO_LEVEL, Task
from simulation.tracks.attempt import MAX_TURNS
from simulation.tracks.registry import TRACKS

MOST_MODELS = 8
MOST_TURNS = 50
MOST_REPAIRS = 5
MOST_TRIES = 5
ARMS = {"baseline": (False,), "ince": (True,), "both": (False, True)}


@dataclass(frozen=True)
class Settings:
    """An empty `track` is chosen to suit the tasks.

    An empty `judge` or `user` is the first model under test, and an empty `agent` the one that it wraps.
    """

    track: str = ""
    judge: str = ""
    user: str = ""
    agent: str = ""
    without: tuple[str, ...] = ()
    max_repairs: int = 2
    levels: tuple[str, ...] = LEVELS
    limit: int | None = None
    max_turns: int = MAX_TURNS
    temperature: float = 0.0
    reply_tokens: int | None = None
    answer_tries: int = 3
    seed: int = 1

    @classmethod
    def of(cls, values: dict[str, Any]) -> "Settings":
        """From a form, a request, a command's options or a stored run. What is left empty takes its default."""
        given = {name: values[name] for name in cls.__dataclass_fields__ if values.get(name) not in (None, "", [])}
        for name in given.keys() & {"without", "levels"}:
            given[name] = tuple(sorted(set(given[name])))
        return cls(**given)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def cast(self, model: str, *, ince: bool) -> dict[str, str]:
        """The model for each role that this run has."""
        others = {"judge": self.judge, "user": self.user}
        cast = {"model": model} | {role: others[role] for role in TRACKS[self.track].roles}
        return cast | ({"agent": self.agent or model} if ince else {})

    def cases(self, tasks: list[Task]) -> list[tuple[Task, str]]:
        """Each task that suits the track, at each of the chosen levels."""
        wanted = (NO_LEVEL, *self.levels)
        suitable = [task for task in tasks if not TRACKS[self.track].lacks(task) and set(wanted) & set(task.levels)]
        return [(task, level) for task in suitable[: self.limit] for level in task.levels if level in wanted]
