"""Reading sheets of labels into ratings, with an account of what was left out."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from operator import itemgetter
from pathlib import PurePath

from smellsort.agreement.layouts import POTATO, TICKS, Choices, SheetLayout, sheet_layout
from smellsort.agreement.ratings import Rating, Ratings
from smellsort.agreement.sheets import NO_LABEL, Cell, Sheet, cell_text
from smellsort.errors import InputError
from smellsort.readers.records import Skip

_NOTHING: frozenset[str] = frozenset()
_LIKE_MISSING = frozenset({"na", "n/a", "nan", "null", "-", "?"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|[A-Z/0]+!)", re.IGNORECASE)


@dataclass(frozen=True)
class LabelTable:
    ratings: Ratings
    skipped: list[Skip]
    warnings: list[str]


def read_sheets(
    sheets: Sequence[Sheet],
    choices: Choices,
    *,
    raters: Sequence[str] = (),
    separator: str = "",
    missing: Collection[str] = (),
) -> LabelTable:
    """`raters` names the rater of each sheet that has no annotator column; by default it is the file's name.

    `separator` divides several labels in a cell. `missing` lists texts that, like an empty cell, mean not rated.
    """
    reader = _Reader(separator, {"", *missing})
    for sheet, rater in zip(sheets, raters or _rater_names(sheets), strict=True):
        if not sheet.rows:
            causes = [f"{skip.where.capitalize()}: {skip.reason}" for skip in sheet.skipped[:1]]
            raise InputError(" ".join([f"{sheet.name} has no rows of labels.", *causes]))
        reader.read(sheet, sheet_layout(sheet, choices, is_one_of_several=len(sheets) > 1), rater)
    ratings = Ratings(reader.ratings())
    if not ratings.rows:
        cause = f" {reader.skipped[0].where.capitalize()}: {reader.skipped[0].reason}" if reader.skipped else ""
        raise InputError(f"{', '.join(sheet.name for sheet in sheets)}: no row has a usable label.{cause}")
    return LabelTable(ratings, reader.skipped, [*reader.warnings, *_doubts(ratings, separator)])


class _Reader:
    def __init__(self, separator: str, missing: set[str]) -> None:
        self.separator, self.missing = separator, missing
        self.labels: dict[tuple[Hashable, str, Hashable], frozenset[str]] = {}
        self.given = cache(self._given)
        self.clashes: dict[tuple[Hashable, str, Hashable], Skip] = {}
        self.skipped: list[Skip] = []
        self.warnings: list[str] = []

    def read(self, sheet: Sheet, layout: SheetLayout, rater: str) -> None:
        self.skipped += sheet.skipped
        if layout.label is None and not layout.codes:
            self._read_wide(sheet, layout)
            return
        blank = 0
        for where, cells, item, cluster in self._items(sheet, layout):
            who = rater if layout.annotator is None else str(cells[layout.annotator])
            if not who:
                self.skipped.append(Skip(where, "The annotator is empty.", sheet.name))
            elif not self._add((item, who, cluster), _answer(sheet, layout, cells), sheet, where):
                blank += 1
        if blank:
            self.warnings.append(
                f"{sheet.name}: rows without a label ({blank:,}) count as not rated. "
                f"Write {NO_LABEL} where a rater looked and found nothing."
            )

    def ratings(self) -> Iterator[Rating]:
        self.skipped += self.clashes.values()
        for key, labels in self.labels.items():
            if key not in self.clashes:
                yield Rating(key[0], key[1], _NOTHING if NO_LABEL in labels else labels, key[2])

    def _read_wide(self, sheet: Sheet, layout: SheetLayout) -> None:
        names = [sheet.headers[at] for at in layout.raters]
        if len(set(names)) < len(names):
            raise InputError(f"{sheet.name} has two columns named “{Counter(names).most_common(1)[0][0]}”. Rename one.")
        seen: dict[Hashable, tuple[str, list[Cell]]] = {}
        for where, cells, item, cluster in self._items(sheet, layout):
            answers = [cells[at] for at in layout.raters]
            if seen.setdefault(item, (where, answers))[1] != answers:
                raise InputError(
                    f"{sheet.name}: {seen[item][0]} and {where} both hold the item {item!r}. With a column a rater, "
                    "each item needs one row. If the table has a row a rating, name --annotator and --label."
                )
            for name, cell in zip(names, answers, strict=True):
                self._add((item, name, cluster), cell, sheet, where)
        used = {*layout.item, layout.cluster, *layout.raters}
        if others := [header for at, header in enumerate(sheet.headers) if header and at not in used]:
            self.warnings.append(f"Read as raters: {', '.join(names)}. Left out: {', '.join(others)}.")

    def _items(self, sheet: Sheet, layout: SheetLayout) -> Iterator[tuple[str, Sequence[Cell], Hashable, Hashable]]:
        item_of = itemgetter(*layout.item) if layout.item else None
        for position, (where, cells) in enumerate(sheet.rows, 1):
            item = item_of(cells) if item_of else f"{sheet.name}, row {position}"
            if item and (isinstance(item, str) or all(item)):
                cluster = None if layout.cluster is None else cells[layout.cluster] or None
                yield where, cells, item, cluster
            else:
                self.skipped.append(Skip(where, "The item is empty.", sheet.name))

    def _add(self, key: tuple[Hashable, str, Hashable], cell: Cell, sheet: Sheet, where: str) -> bool:
        given = self.given(cell)
        if given:
            labels = self.labels[key] = self.labels[key] | given if key in self.labels else given
            if len(labels) > 1 and NO_LABEL in labels:
                reason = f"{key[1]} gave {key[0]!r} both {NO_LABEL} and a label, so that rating is left out."
                self.clashes.setdefault(key, Skip(where, reason, sheet.name))
        return bool(given)

    def _given(self, cell: Cell) -> frozenset[str]:
        if isinstance(cell, str):
            cell = tuple(map(cell_text, cell.split(self.separator))) if self.separator else (cell,)
        return frozenset(NO_LABEL if part.lower() == NO_LABEL else part for part in cell if part not in self.missing)


def _answer(sheet: Sheet, layout: SheetLayout, cells: Sequence[Cell]) -> Cell:
    if layout.label is not None:
        return cells[layout.label]
    if not any(cells[at] for at in layout.codes):
        return ""
    names = {at: sheet.headers[at].split(POTATO) for at in layout.codes}
    has_one_question = len({name[0] for name in names.values()}) == 1
    ticked = (name for at, name in names.items() if TICKS.get(str(cells[at]).casefold(), True))
    return tuple(name[-1] if has_one_question else ": ".join(name) for name in ticked) or NO_LABEL


def _rater_names(sheets: Sequence[Sheet]) -> list[str]:
    for names in ([PurePath(sheet.name).stem for sheet in sheets], [sheet.name for sheet in sheets]):
        if len(set(names)) == len(names):
            return names
    raise InputError("Two files have the same name. Give each file once, and each rater's file a name of its own.")


def _doubts(ratings: Ratings, separator: str) -> Iterator[str]:
    """Signs that the table does not say what its author meant."""
    for kind, names in (("labels", ratings.labels), ("annotators", ratings.raters)):
        spellings: dict[str, str] = {}
        for name in names:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                yield f"“{other}” and “{name}” differ only in letter case, and count as two {kind}."
    for label in ratings.labels:
        if label.casefold() in _LIKE_MISSING or _SPREADSHEET_ERROR.fullmatch(label):
            yield f"“{label}” counts as a label. If it means not rated, say so with --missing."
    known = set(ratings.labels)
    joined = (
        (label, sign)
        for label in ratings.labels
        for sign in ";|,#"
        if known & {*map(str.strip, label.split(sign))} - {label}
    )
    for label, sign in islice(joined, 0 if separator else 1):
        yield f"“{label}” counts as one label. If a cell can hold several, say so with --separator '{sign}'."
    several = [row for row in ratings.rows if len(row.labels) > 1]
    if 0 < len(several) <= len(ratings.rows) / 100:
        yield (
            f"The table is scored as label sets, though few ratings ({len(several):,}) have several labels. "
            f"Check that these are not repeats, such as {several[0].rater} on {several[0].item!r}."
        )
