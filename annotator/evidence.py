"""What holds for a mark, whether it comes from the reader, a table, a detector or a verdict."""

from collections.abc import Collection
from typing import Any

from annotator.models import Round
from ingest.models import Turn
from smellsort.errors import InputError
from smellsort.evidence import find_quote, stands_alone
from taxonomy.models import Code


def quote_fields(turn: Turn, quote: str, side: str = "", step: int | None = None) -> dict[str, Any]:
    """A mark's fields for the first place where the text stands, on `side` and in `step` if given, or else nothing."""
    if not (found := find_quote(turn.as_chat(), quote, side, step)):
        return {}
    place = {"quote_side": found.side, "quote_start": found.start, "quote_end": found.end}
    return {"quote": found.text, "step": found.step, **place}


def has_nothing_earlier(first_turn: Turn) -> bool:
    return stands_alone(first_turn.as_chat(), first_turn.conversation.system)


def needing_earlier_turn(round: Round) -> dict[str, str]:
    """The names of those codes, by key."""
    return dict(Code.objects.filter(version=round.version_id, needs_earlier_turn=True).values_list("key", "name"))


def check_first_turn(round: Round, turn: Turn, keys: Collection[str]) -> None:
    """Refuses a code that cannot apply to a turn that opens its session."""
    names = needing_earlier_turn(round) if keys else {}
    if (key := next(filter(names.get, keys), None)) and has_nothing_earlier(turn):
        raise InputError(f"{names[key]} needs an earlier turn, and turn {turn.number} is the first of this session.")
