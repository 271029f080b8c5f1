"""The shapes of a chat that every other part works on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from itertools import groupby
from typing import Any, Literal

Side = Literal["prompt", "reply"]
ActionKind = Literal["read", "search", "edit", "command", "other"]
Outcome = Literal["done", "failed", "rejected", ""]  # Empty where the log does not tell.


@dataclass(frozen=True, slots=True)
class Edit:
    """One change to one file.

    With the extent `part`, `after` replaces `before` somewhere in the file. With `file`, `after` is the whole new
    file. With `deleted`, the file is gone. `before` is None where the log does not hold the earlier text.
    """

    file: str
    before: str | None
    after: str
    extent: Literal["part", "file", "deleted"] = "part"
    line: int | None = None  # Where a part begins in the file, counted from 1.
    everywhere: bool = False  # Every occurrence of `before` is replaced.


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a call does, in terms that are the same for every tool."""

    kind: ActionKind
    target: str = ""  # The file read, the pattern, the command line, or the file of an edit whose text is unknown.
    edits: tuple[Edit, ...] = ()

    def with_texts(self, change: Callable[[str], str]) -> "Meaning":
        """With `change` applied to everything that a person or a model wrote in it."""
        edits = tuple(
            replace(edit, file=change(edit.file), before=edit.before and change(edit.before), after=change(edit.after))
            for edit in self.edits
        )
        return Meaning(self.kind, change(self.target), edits)


@dataclass(frozen=True, slots=True)
class Step:
    """A tool call, its result, or a late system message, as the log has it. `smellsort.course` interprets steps."""

    kind: Literal["call", "result", "system"]
    name: str
    content: str
    at: int = 0  # How many code points of the reply came before it.
    call_id: str = ""  # The same on a call and on its result.
    agent: str = ""  # For a sub-agent's step, the id of the call that started the sub-agent, or else its name.
    outcome: Outcome = ""  # On the call or on its result.
    meaning: Meaning | None = None  # Only where the log tells more than the call's name and content do.

    def as_json(self) -> dict[str, Any]:
        """The stored form, which leaves out what the log did not tell."""
        known = {"at": self.at, "call_id": self.call_id, "agent": self.agent, "outcome": self.outcome}
        stored: dict[str, Any] = {"kind": self.kind, "name": self.name, "content": self.content}
        stored |= {key: value for key, value in known.items() if value}
        if self.meaning:
            stored["meaning"] = asdict(self.meaning) | {"edits": [asdict(edit) for edit in self.meaning.edits]}
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Step":
        if meaning := stored.get("meaning"):
            edits = tuple(Edit(**edit) for edit in meaning["edits"])
            stored = {**stored, "meaning": Meaning(meaning["kind"], meaning["target"], edits)}
        return cls(**stored)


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
    system: str = ""  # The conversation's standing instructions.

    @property
    def id(self) -> str:
        return session_id(self.conversation_id, (turn.number for turn in self.turns))


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: tuple[Turn, ...]
    model: str = ""
    system: str = ""  # Standing instructions: a system prompt, or a file such as AGENTS.md.
    language: str = ""
    started_at: datetime | None = None
    opens_with_reply: bool = False  # Its first turn has no prompt at all, as opposed to an empty one.
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Where a table has an order column, the turn that each of its numbers lies in.
    source_turns: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    # The id and text hash of each chat that release 1 made of this log by reading it as another format.
    misread_as: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)

    def session(self, numbers: Iterable[int] | None = None) -> Session:
        """The given turns as a session; all of them by default."""
        if numbers is None:
            return Session(self.id, self.turns, self.system)
        wanted = set(numbers)
        return Session(self.id, tuple(turn for turn in self.turns if turn.number in wanted), self.system)


def turn_ranges(numbers: Iterable[int]) -> str:
    """`1-3,5` for turns 1, 2, 3 and 5."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def session_id(conversation_id: str, numbers: Iterable[int]) -> str:
    return f"{conversation_id}:{turn_ranges(numbers)}"
