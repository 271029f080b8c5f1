"""Finding columns under the names that people give them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from smellsort.errors import InputError

# In a mapping, this stands between the headers of columns that together make one value.
AND = "\t"


@dataclass(frozen=True, slots=True)
class Column:
    """A column to look for, under its key or else its synonyms, the likeliest first.

    Cells are trimmed, `3.0` becomes `3` and accents are composed, unless the column is `verbatim`.
    """

    key: str
    synonyms: tuple[str, ...] = ()
    required: bool = True
    verbatim: bool = False


class ColumnError(InputError):
    """The columns cannot be told. `found` holds the file's headers, for a page that offers a mapping."""

    def __init__(self, message: str, found: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.found = [header for header in found if header]

    @classmethod
    def lacking(cls, name: str, keys: Sequence[str], headers: Sequence[str]) -> "ColumnError":
        listed = ", ".join(f"“{header[:40]}”" for header in headers[:30] if header)
        return cls(f"{name} has no column for {' or '.join(keys)}. Its columns are: {listed}.", headers)


def folded(name: str) -> str:
    """A name without its letter case, padding and punctuation: `Chat ID` and `chat_id` fold alike."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name.strip()


def match_columns(headers: Sequence[str], columns: Sequence[Column], mapping: Mapping[str, str]) -> dict[str, int]:
    """The position of each column that is there. A header serves one column, the one that ranks its name highest."""
    names = [folded(header[:200]) for header in headers]
    wishes: list[tuple[int, str, str]] = []
    for column in columns:
        if column.key not in mapping:
            wishes += [(rank, column.key, name) for rank, name in enumerate((column.key, *column.synonyms))]
        elif mapping[column.key]:
            wishes.append((-1, column.key, mapping[column.key]))
    positions: dict[str, int] = {}
    for _, key, name in sorted(wishes, key=lambda wish: wish[0]):
        free = [i for i, found in enumerate(names) if found == folded(name) and i not in positions.values()]
        if free and key not in positions:
            positions[key] = next((i for i in free if headers[i] == name), free[0])
    return positions


def missing_columns(positions: Mapping[str, int], columns: Sequence[Column], mapping: Mapping[str, str]) -> list[str]:
    needed = (column.key for column in columns if column.required or mapping.get(column.key))
    return [mapping.get(key) or key for key in needed if key not in positions]


def mapping_of(pairs: Iterable[str]) -> dict[str, str]:
    """From `KEY=HEADER` texts. The headers of a repeated `conversation_id` or `label` are joined."""
    mapping: dict[str, str] = {}
    for key, _, header in (pair.partition("=") for pair in pairs):
        mapping[key] = (
            f"{mapping[key]}{AND}{header}" if key in ("conversation_id", "label") and key in mapping else header
        )
    return mapping
