"""A turn's course as a model is shown it: edits and commands are kept, and reads and long results shortened."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from smellsort.chat import Turn
from smellsort.course import Action, Prose, course

GAP = " […] "
# Characters kept of a result. Its end tells how a command went, so more of the end is kept.
_RESULT = {"read": 0, "search": 160, "edit": 400, "command": 700, "other": 400}
_FAILURE = 1500
_OTHER_REQUEST = 800


@dataclass(frozen=True, slots=True)
class Entry:
    """Prose, or with `step` an action."""

    text: str
    step: int | None = None
    kind: str = ""
    outcome: str = ""
    by_sub_agent: bool = False

    def as_json(self) -> dict[str, Any]:
        if self.step is None:
            return {"says": self.text}
        told = {"outcome": self.outcome, "by_sub_agent": self.by_sub_agent}
        return {"step": self.step, self.kind: self.text} | {name: value for name, value in told.items() if value}


def digest(turn: Turn, hide: Callable[[str], str] = str) -> tuple[Entry, ...]:
    """`hide` masks a text and keeps its length. It comes first, since half a secret is not recognised as one."""
    if not turn.steps:
        return (Entry(hide(turn.reply)),)
    return tuple(_entries(turn, hide))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 3]}{GAP}{text[len(text) - 2 * length // 3 :]}"


def _entries(turn: Turn, hide: Callable[[str], str]) -> Iterator[Entry]:
    reply = hide(turn.reply)
    for part in course(turn):
        if isinstance(part, Prose):
            yield Entry(reply[part.start : part.start + len(part.text)])
        else:
            yield Entry(_told(part, hide), part.index, part.kind, part.outcome, bool(part.agent))


def _told(action: Action, hide: Callable[[str], str]) -> str:
    room = _RESULT[action.kind] if action.took_effect else _FAILURE
    text = hide(action.text if room else action.request)
    request, result = text[: len(action.request)], shortened(text[len(action.request) :], room)
    if action.kind == "other":
        return f"{hide(action.tool)}\n{shortened(request, _OTHER_REQUEST)}{result}"
    return request + result
