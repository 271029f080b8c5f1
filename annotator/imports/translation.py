"""From a file's own labels to the keys of the taxonomy's codes."""

import io
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing

from smellsort.agreement import NO_LABEL
from smellsort.agreement.sheets import cell_text
from smellsort.codebook import Code, Codebook
from smellsort.errors import InputError
from smellsort.tables.columns import folded
from smellsort.tables.grids import open_grids

# What a label stands for if it is to be left out. A rating that has no other label then counts as clean.
IGNORE = ""
_IGNORING = {"", "-", "ignore", "ignored", "skip", NO_LABEL}
_SEPARATORS = re.compile(r"[;|,#\n]")


class Translator:
    """A label is a code's key or name, or stands in `label_map` with a code's key or name or `IGNORE`."""

    def __init__(self, book: Codebook, label_map: Mapping[str, str]) -> None:
        self.book = book
        self._spellings: dict[str, list[Code]] = defaultdict(list)
        for code in book.codes:
            for spelling in {folded(code.name), folded(code.key)}:
                self._spellings[spelling].append(code)
        self._map = {cell_text(label).casefold(): self._target(label, to) for label, to in label_map.items()}
        self._translated: dict[tuple[str, str], tuple[list[str], list[str]]] = {}

    def translate(self, label: str, column: str = "") -> tuple[list[str], list[str]]:
        """The keys that a cell's text stands for, and its parts that stand for no one code."""
        if (label, column) not in self._translated:
            found = {label: self.key(label, column)}
            if found[label] is None:
                parts = {part: self.key(part, column) for part in map(cell_text, _SEPARATORS.split(label)) if part}
                found = parts if any(key is not None for key in parts.values()) else found
            unknown = [part for part, key in found.items() if key is None]
            self._translated[label, column] = [key for key in found.values() if key is not None], unknown
        return self._translated[label, column]

    def key(self, label: str, column: str = "") -> str | None:
        """A column or a prefix that is named after a category tells apart its codes from others of their names."""
        if label.casefold() in self._map:
            return self._map[label.casefold()]
        if label.lower() == NO_LABEL:
            return IGNORE
        if len(codes := self.candidates(label, column)) == 1:
            return codes[0]
        question, sign, answer = label.partition(": ")
        return self.key(answer, question) if sign and not codes else None

    def candidates(self, label: str, column: str = "") -> list[str]:
        codes = [code for code in self._spellings.get(folded(label), ()) if code.codable]
        category = self.category(column)
        codes = [code for code in codes if category and category in self.book.path(code.key)] or codes
        # Folding drops the signs that tell "-1" from "1", and "C++" from "C".
        exact = [code for code in codes if code.key == label]
        exact = exact or [code for code in codes if code.name.casefold() == label.casefold()]
        return [code.key for code in exact or codes]

    def category(self, name: str) -> Code | None:
        found = [code for code in self._spellings.get(folded(name), ()) if not code.codable]
        return found[0] if len(found) == 1 else None

    def complaint(self, label: str) -> str:
        if keys := self.candidates(label):
            return f"Several codes are called “{label[:60]}”. Write the key: {' or '.join(sorted(keys))}."
        keys = [code.key for code in self.book.labels[:12]]
        return (
            f"“{label[:60]}” is not a code of the taxonomy. Map it to one or ignore it (--map FILE). "
            f"Codes are such as: {', '.join(keys)}."
        )

    def _target(self, label: str, to: str) -> str:
        if len(codes := self.candidates(to)) == 1:
            return codes[0]
        if to.strip().casefold() not in _IGNORING:
            raise InputError(f"The map takes “{label[:60]}” to “{to[:60]}”, which is not the key of a code.")
        return IGNORE


def read_label_map(content: bytes, name: str, book: Codebook) -> dict[str, str]:
    """From a table of their label and ours, with or without a header. Ours is empty for a label to ignore."""
    tables = []
    with open_grids(io.BytesIO(content), name) as grids:
        for grid in grids:
            with closing(grid.lines()) as lines:
                tables.append([list(map(cell_text, cells)) for _, cells, _ in lines if any(map(str.strip, cells))])
    rows = max(tables, key=lambda rows: sum(len(row) > 1 for row in rows))
    if not any(len(row) > 1 for row in rows):
        raise InputError(f"{name} needs two columns: the file's label, and a code's key or nothing.")
    pairs = [(row[0].lstrip("\ufeff"), "".join(row[1:2])) for row in rows]
    # A header or a title leads to no code. If such a row was a slip, its label is reported as unknown.
    translator = Translator(book, {})
    start = next((at for at, (_, to) in enumerate(pairs) if translator.candidates(to)), 1)
    pairs = [pair for at, pair in enumerate(pairs) if at >= start or pair[1].casefold() in _IGNORING]
    label_map: dict[str, str] = {}
    for label, to in pairs:
        if label_map.setdefault(label, to) != to:
            raise InputError(f"{name} takes “{label[:60]}” both to “{label_map[label][:60]}” and to “{to[:60]}”.")
    return label_map
