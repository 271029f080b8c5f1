"""A turn as what was said and done, in order. Everything that reads steps reads them through this."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from smellsort.chat import ActionKind, Edit, Meaning, Outcome, Step, Turn
from smellsort.diffs import DiffLine, diff_lines
from smellsort.tool_calls import meaning_of, outcome_of

__all__ = ["Action", "Prose", "actions", "course"]


@dataclass(frozen=True)
class Prose:
    """A stretch of the reply, which begins at `start` in it."""

    start: int
    text: str


@dataclass(frozen=True)
class Action:
    """A call with its result. A system message, or a result whose call is missing, is an action of the kind `other`."""

    index: int  # The place of its first step in `Turn.steps`. Marks and findings point at an action by it.
    tool: str
    kind: ActionKind
    target: str  # The file read, the pattern or the command line; for the kind `other`, the call's arguments.
    edits: tuple[Edit, ...] = ()
    result: str = ""
    outcome: Outcome = ""
    agent: str = ""
    call_id: str = ""
    at: int = 0

    @property
    def files(self) -> tuple[str, ...]:
        """The files that it read or edited."""
        if self.kind in ("read", "edit") and not self.edits:
            return (self.target,) if self.target else ()
        return tuple(dict.fromkeys(edit.file for edit in self.edits))

    @property
    def took_effect(self) -> bool:
        return self.outcome not in ("failed", "rejected")

    @cached_property
    def line_counts(self) -> tuple[int, int]:
        """The lines that its edits add, and those that they remove."""
        signs = [line.sign for diff in self.diffs for line in diff]
        return signs.count("+"), signs.count("-")

    @cached_property
    def diffs(self) -> list[list[DiffLine]]:
        """The lines of each edit, the first of which names its file."""
        return [[DiffLine("@", f"@ {edit.file}"), *diff_lines(edit)] for edit in self.edits]

    @cached_property
    def request(self) -> str:
        """The target, or for an edit its diff."""
        if self.edits:
            return "\n".join(line.sign + line.text for diff in self.diffs for line in diff)
        return self.target

    @cached_property
    def text(self) -> str:
        """The request, an empty line and the result. This is what is shown and searched, and quotes point into it."""
        # The result of an edit that worked only repeats the edit.
        result = "" if self.edits and self.took_effect else self.result
        return "\n\n".join(filter(None, [self.request, result]))


def course(turn: Turn) -> list[Prose | Action]:
    """The reply, cut wherever the model acted. Steps whose place the log did not tell come first."""
    parts: list[Prose | Action] = []
    position = 0
    for action in actions(turn):
        parts += _prose(turn.reply, position, action.at)
        parts.append(action)
        position = max(position, action.at)
    return [*parts, *_prose(turn.reply, position, len(turn.reply))]


def actions(turn: Turn) -> list[Action]:
    """The course without its prose."""
    return [_action(index, turn.steps[index], result) for index, result in _results_by_call(turn.steps).items()]


def file_name(path: str) -> str:
    """The last part of a path of any system."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _prose(reply: str, start: int, end: int) -> Iterator[Prose]:
    stretch = reply[start:end]
    if stretch.strip():
        text = stretch.lstrip("\r\n")
        yield Prose(start + len(stretch) - len(text), text.rstrip())


def _results_by_call(steps: tuple[Step, ...]) -> dict[int, Step | None]:
    """A result belongs to the oldest unanswered call with its id. Steps without ids pair up in order."""
    results: dict[int, Step | None] = {}
    unanswered: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for index, step in enumerate(steps):
        calls = unanswered[step.agent, step.call_id]
        if step.kind == "result" and (candidates := calls or unanswered[step.agent, ""]):
            results[candidates.popleft()] = step
            continue
        results[index] = None
        if step.kind == "call":
            calls.append(index)
    return results


def _action(index: int, step: Step, answer: Step | None) -> Action:
    if step.kind == "call":
        meaning = step.meaning or meaning_of(step.name, step.content)
        target = step.content if meaning.kind == "other" and not meaning.target else meaning.target
    else:
        meaning, target, answer = Meaning("other"), "", step
    outcome = step.outcome
    if answer and answer.kind == "result":
        outcome = answer.outcome or outcome or outcome_of(answer.content)
    return Action(
        index=index,
        tool=step.name,
        kind=meaning.kind,
        target=target,
        edits=meaning.edits,
        result=answer.content if answer else "",
        outcome=outcome,
        agent=step.agent,
        call_id=step.call_id,
        at=step.at,
    )
