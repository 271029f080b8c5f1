"""Finding a quote in the text that it was copied from."""

import re
import unicodedata

# What word processors and spreadsheets put in place of plain punctuation. One for one, so offsets stay.
_STRAIGHTENED = str.maketrans("‘’“”–—", "''\"\"--")


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """The first exact match, or else one that differs only in white space, punctuation or how accents are encoded."""
    if not quote.strip():
        return None
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    plain = quote.translate(_STRAIGHTENED)
    spellings = dict.fromkeys([plain, unicodedata.normalize("NFC", plain), unicodedata.normalize("NFD", plain)])
    loose = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    found = re.search(loose, text.translate(_STRAIGHTENED))
    return found.span() if found else None
