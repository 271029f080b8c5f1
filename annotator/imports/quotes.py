"""Finding a quote from a spreadsheet in the turn that it was copied from."""

import re
import unicodedata
from typing import NamedTuple

from smellsort.chat import Side, Turn

# What word processors and spreadsheets put in place of plain punctuation. One for one, so offsets stay.
_STRAIGHTENED = str.maketrans("‘’“”–—", "''\"\"--")


class Place(NamedTuple):
    side: Side
    start: int
    end: int


def locate(quote: str, turn: Turn, *, likely: Side) -> Place | None:
    """The first exact match, or else one that differs only in white space, punctuation or how accents are encoded."""
    if not quote.strip():
        return None
    sides: tuple[Side, Side] = (likely, "prompt" if likely == "reply" else "reply")
    for side in sides:
        if (start := turn.text(side).find(quote)) >= 0:
            return Place(side, start, start + len(quote))
    plain = quote.translate(_STRAIGHTENED)
    spellings = dict.fromkeys([plain, unicodedata.normalize("NFC", plain), unicodedata.normalize("NFD", plain)])
    loose = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    for side in sides:
        if found := re.search(loose, turn.text(side).translate(_STRAIGHTENED)):
            return Place(side, *found.span())
    return None
