"""The shapes of a chat that every other part works on."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Literal

Side = Literal["prompt", "reply"]


@dataclass(frozen=True, slots=True)
class Step:
    """Something between a prompt and its reply: a tool call, its result, or a late system message."""

    kind: Literal["call", "result", "system"]
    name: str
    content: str


@dataclass(frozen=True, slots=True)
class Turn:
    """One prompt with its reply, either of which may be empty. Numbers count from 1 within the conversation."""

    number: int
    prompt: str
    reply: str
    steps: tuple[Step, ...] = ()

    def text(self, side: Side) -> str:
        return self.prompt if side == "prompt" else self.reply


@dataclass(frozen=True, slots=True)
class Session:
    """The turns of one conversation that work on one task. They need not be adjacent."""

    conversation_id: str
    turns: tuple[Turn, ...]

    @property
    def id(self) -> str:
        return session_id(self.conversation_id, (turn.number for turn in self.turns))


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: tuple[Turn, ...]
    model: str = ""
    system: str = ""
    language: str = ""
    started_at: datetime | None = None
    opens_with_reply: bool = False  # Its first turn has no prompt at all, as opposed to an empty one.

    def session(self, numbers: Iterable[int] | None = None) -> Session:
        """The given turns as a session; all of them by default."""
        if numbers is None:
            return Session(self.id, self.turns)
        wanted = set(numbers)
        return Session(self.id, tuple(turn for turn in self.turns if turn.number in wanted))


def turn_ranges(numbers: Iterable[int]) -> str:
    """`1-3,5` for turns 1, 2, 3 and 5."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def session_id(conversation_id: str, numbers: Iterable[int]) -> str:
    return f"{conversation_id}:{turn_ranges(numbers)}"
