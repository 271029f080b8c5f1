"""What holds for a mark, whether it comes from the reader, a table, a detector or a verdict."""

from collections.abc import Collection
from typing import Any

from annotator.models import Round
from ingest.models import Turn
from smellsort.errors import InputError
from smellsort.quotes import locate
from taxonomy.models import Code


def quote_fields(turn: Turn, quote: str, side: str = "") -> dict[str, Any]:
    """A mark's four quote fields for the first place where the text stands, on `side` if given, or else nothing."""
    for name, text in (("reply", turn.reply), ("prompt", turn.prompt)):
        if side in (name, "") and (span := locate(quote, text)):
            return {"quote": text[slice(*span)], "quote_side": name, "quote_start": span[0], "quote_end": span[1]}
    return {}


def needing_earlier_turn(round: Round) -> dict[str, str]:
    """The names of those codes, by key."""
    return dict(Code.objects.filter(version=round.version_id, needs_earlier_turn=True).values_list("key", "name"))


def check_first_turn(round: Round, number: int, keys: Collection[str]) -> None:
    """Refuses a code that cannot apply to turn `number`, which opens its session."""
    names = needing_earlier_turn(round) if keys else {}
    if key := next(filter(names.get, keys), None):
        raise InputError(f"{names[key]} needs an earlier turn, and turn {number} is the first of this session.")
