"""A row of a table, and the tidying of its cells."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from smellsort.errors import InputError

_WHOLE_WITH_POINT = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
_NUMBER = re.compile(r"[+-]?\d{1,18}(?:[.,]\d{1,18})?(?:[eE][+-]?\d{1,2})?")


def tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").strip()
    whole = _WHOLE_WITH_POINT.fullmatch(text)
    return whole[1] if whole else text


@dataclass(frozen=True, slots=True)
class Row:
    """`row[key]` is a column's text, empty where an optional column is absent. `cells` has one entry a header.

    Asking a broken row for a value raises InputError, so a caller can skip the row or give up on the file.
    """

    line: int
    cells: tuple[str, ...]
    values: dict[str, str]
    problem: str = ""

    @property
    def where(self) -> str:
        return f"line {self.line}"

    def __getitem__(self, key: str) -> str:
        if self.problem:
            raise InputError(f"Line {self.line} {self.problem}.")
        return self.values[key]

    def integer(self, key: str) -> int | None:
        """The cell as a whole number, or None if it is empty."""
        text = self[key].strip()
        number = whole_number(text)
        if text and number is None:
            raise InputError(f"Line {self.line}: {key} must be a whole number, not “{text[:40]}”.")
        return number


def whole_number(text: str) -> int | None:
    text = unicodedata.normalize("NFKC", text).strip()
    # In `1,000` the comma may group thousands or mark decimals.
    if _NUMBER.fullmatch(text) and not re.search(r",\d{3}$", text):
        number = Decimal(text.replace(",", "."))
        if number == number.to_integral_value() and abs(number) < 2**63:
            return int(number)
    return None
