"""Where in a turn a mark or a finding points, and what it can offend against there."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Protocol

from smellsort.chat import Turn
from smellsort.course import actions
from smellsort.quotes import locate

QuoteSide = Literal["prompt", "reply", "step"]
STEP_FIELDS = ("step", "earlier_step", "against_instructions")


class Quotable(NamedTuple):
    side: QuoteSide
    step: int | None
    text: str


class Quote(NamedTuple):
    side: QuoteSide
    step: int | None
    text: str
    start: int
    end: int


class PointsAtSteps(Protocol):
    """`step` and `earlier_step` are the indexes of actions of its own turn."""

    @property
    def step(self) -> int | None: ...
    @property
    def earlier_step(self) -> int | None: ...
    @property
    def against_instructions(self) -> bool: ...


def step_fields(evidence: PointsAtSteps) -> dict[str, Any]:
    """Those that are set, so that evidence on a plain chat is stored as release 1 stored it."""
    values = {name: getattr(evidence, name) for name in STEP_FIELDS}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def quotables(turn: Turn) -> Iterator[Quotable]:
    """The turn's texts, in the order in which a quote is looked for."""
    yield Quotable("reply", None, turn.reply)
    yield Quotable("prompt", None, turn.prompt)
    yield from (Quotable("step", action.index, action.text) for action in actions(turn))


def quotable_text(turn: Turn, side: str, step: int | None = None) -> str:
    """Empty if the turn has no such text."""
    return next((each.text for each in quotables(turn) if (each.side, each.step) == (side, step)), "")


def find_quote(turn: Turn, quote: str, side: str = "", step: int | None = None) -> Quote | None:
    """The first place where the text stands, on `side` and in `step` if they are given."""
    for each in quotables(turn) if quote.strip() else ():
        if side in (each.side, "") and step in (each.step, None) and (span := locate(quote, each.text)):
            return Quote(each.side, each.step, each.text[slice(*span)], *span)
    return None


def stands_alone(first_turn: Turn, instructions: str) -> bool:
    """Whether a session's first turn has nothing earlier to offend against: no step, and no standing instructions."""
    return not first_turn.steps and not instructions.strip()
