"""A task, whatever file it came from."""

from dataclasses import dataclass
from typing import Any

from smellsort.llm import Message

LEVELS = ("novice", "intermediate", "expert")
NO_LEVEL = ""


@dataclass(frozen=True)
class Task:
    """`dialogues` holds a chat for each user level, or one under `NO_LEVEL`. Each ends on a message of the user.

    The model sees only `interface` and the dialogue. `requirements` are the simulated user's, `checklist` is the
    judge's, and `tests` are the sandbox's. `preamble` is code that the task supplies, as in HumanEval.
    """

    id: str
    format: str
    domain: str
    dialogues: dict[str, list[Message]]
    interface: str = ""
    requirements: tuple[str, ...] = ()
    checklist: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    preamble: str = ""
    tests: str = ""
    reference: str = ""
    wrong: str = ""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Task":
        lists: dict[str, Any] = {name: tuple(stored[name]) for name in ("requirements", "checklist", "entry_points")}
        return cls(**stored | lists)

    @property
    def levels(self) -> list[str]:
        return [level for level in (NO_LEVEL, *LEVELS) if level in self.dialogues]
