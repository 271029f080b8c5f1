"""Sorts as files: the long table (item, annotator, label) and the layout of kardSort and the `cardsort` package."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from smellsort.cardsort.sorts import DISCARDED, Pile, Sorts
from smellsort.errors import InputError
from smellsort.names import spelled_alike
from smellsort.tables import Column, ColumnError, Row, Table, csv_bytes, read_table
from smellsort.tables.reading import TableSource

NO_PILE = "__none__"
NOT_PLACED = "__unplaced__"

_CARD = ("card", "card label", "card name", "card id", "item id", "id")
_SORTER = ("sorter", "participant", "rater", "coder", "user", "participant id", "user id", "annotator id", "sorter id")
_PILE = ("pile", "group", "category", "category label", "pile name", "group name", "category name", "category id")
_KARDSORT_HEADERS = ("card_id", "card_label", "category_id", "category_label", "user_id")
KARDSORT_COLUMNS = [Column(header, required=header != "category_id") for header in _KARDSORT_HEADERS]
LONG_COLUMNS = [Column("item", _CARD), Column("annotator", _SORTER, required=False), Column("label", _PILE)]
_LONG_WITH_IDS = [*LONG_COLUMNS, Column("pile_id", ("group id",), required=False)]


@dataclass(frozen=True)
class SortsFile:
    sorts: Sorts
    skipped: list[dict[str, str]]
    """The `file`, `where` and `reason` of each row that could not be used."""

    @property
    def warnings(self) -> list[str]:
        """Names that count as two and may be one, mistyped."""
        groups: dict[str, Iterable[str]] = {"sorters": self.sorts.sorters, "cards": self.sorts.cards}
        for sorter, placed in self.sorts.piles.items():
            groups[f"piles of {sorter}"] = sorted(set(map(pile_text, placed.values())))
        return [
            f"“{one}” and “{other}” are spelled almost alike, and count as two {kind}."
            for kind, names in groups.items()
            for one, other in spelled_alike(names)
        ]


class _Placement(NamedTuple):
    where: str
    sorter: str
    card: str
    pile: Pile


def read_sorts(
    sources: Sequence[TableSource], *, nested: bool = True, mapping: Mapping[str, str] | None = None
) -> SortsFile:
    """Reads one file or several. Where there are several, one without a sorter column is one sorter's.

    In a long table `/` separates the levels of nested piles, unless `nested` is off, and `\\/` is a plain slash.
    """
    tables = [
        read_table(source, *([] if mapping else [KARDSORT_COLUMNS]), _LONG_WITH_IDS, mapping=mapping)
        for source in sources
    ]
    skipped: list[dict[str, str]] = []
    placements: list[_Placement] = []
    for table, owner in zip(tables, _owners(tables), strict=True):
        rows = _usable_rows(table, skipped)
        placements += _kardsort(table, rows) if "card_label" in table.columns else _long(table, rows, owner, nested)
    if not placements:
        cause = f" At {skipped[0]['where']}: {skipped[0]['reason']}" if skipped else ""
        raise InputError(f"No card is placed in a pile in {', '.join(table.name for table in tables)}.{cause}")
    return SortsFile(_collect(placements), skipped)


def _owners(tables: list[Table]) -> list[str]:
    if len(tables) == 1 and not {"annotator", "user_id"} & tables[0].columns.keys():
        found = ", ".join(f"“{header}”" for header in tables[0].headers if header)
        raise ColumnError(f"{tables[0].name} has no column for annotator. Its columns are: {found}.", tables[0].headers)
    stems = [PurePath(table.name).stem for table in tables]
    return [stem if stems.count(stem) == 1 else f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _usable_rows(table: Table, skipped: list[dict[str, str]]) -> list[Row]:
    needed = [key for key in ("item", "annotator", "card_id", "user_id") if key in table.columns]
    rows = []
    for row in table:
        empty = [] if row.problem else [table.columns[key] for key in needed if not row[key]]
        if row.problem or empty:
            reason = f"The row {row.problem}." if row.problem else f"“{empty[0]}” is empty."
            skipped.append({"file": table.name, "where": row.where, "reason": reason})
        else:
            rows.append(row)
    return rows


def _long(table: Table, rows: list[Row], owner: str, nested: bool) -> list[_Placement]:
    """A pile that its sorter left unnamed goes by its id."""
    piles = ((row, row["label"] or (row["pile_id"] and f"Pile {row['pile_id']}")) for row in rows)
    return [
        _Placement(f"{table.name}, {row.where}", row["annotator"] or owner, row["item"], _pile(pile, nested))
        for row, pile in piles
        if pile not in ("", NOT_PLACED)
    ]


def _pile(text: str, nested: bool) -> Pile:
    if text == NO_PILE:
        return DISCARDED
    if not nested:
        return (text,)
    levels = (re.sub(r"\\([\\/])", r"\1", level).strip() for level in re.findall(r"(?:\\.?|[^\\/])+", text, re.DOTALL))
    return tuple(filter(None, levels)) or (text,)


def _kardsort(table: Table, rows: list[Row]) -> list[_Placement]:
    """Ids tell apart cards, and one sorter's piles, that have the same label."""
    labels = dict(sorted({(row["card_id"], row["card_label"]) for row in rows}))
    cards_named = Counter(labels.values())
    piles = {(row["user_id"], row["category_label"], row["category_id"]) for row in rows}
    piles_named = Counter((sorter, label) for sorter, label, _ in piles)
    placements = []
    for row in rows:
        card, sorter, label = labels[row["card_id"]], row["user_id"], row["category_label"]
        if label == NOT_PLACED or not (label or row["category_id"]):
            continue
        card = _told_apart(card, row["card_id"], cards_named[card])
        pile = DISCARDED if label == NO_PILE else (_told_apart(label, row["category_id"], piles_named[sorter, label]),)
        placements.append(_Placement(f"{table.name}, {row.where}", sorter, card, pile))
    return placements


def _told_apart(label: str, identifier: str, namesakes: int) -> str:
    if not label:
        return identifier
    return label if namesakes == 1 else f"{label} ({identifier})"


def _collect(placements: list[_Placement]) -> Sorts:
    piles: dict[str, dict[str, Pile]] = {}
    for where, sorter, card, pile in placements:
        earlier = piles.setdefault(sorter, {}).setdefault(card, pile)
        if earlier != pile:
            raise InputError(
                f"{where}: {sorter} put “{card}” in “{pile_text(pile)}”, and earlier in “{pile_text(earlier)}”. "
                "A sorter puts each card in one pile, so remove one of the rows."
            )
    return Sorts.of(piles)


def pile_text(pile: Pile) -> str:
    return "/".join(re.sub(r"[\\/]", r"\\\g<0>", level) for level in pile) or NO_PILE


def long_table(sorts: Sorts) -> bytes:
    rows = [
        (card, sorter, pile_text(pile))
        for sorter in sorts.sorters
        for card, pile in sorted(sorts.piles[sorter].items())
    ]
    return csv_bytes(("item", "annotator", "label"), rows)


def kardsort_table(sorts: Sorts) -> bytes:
    """Readers of this layout need sorters numbered from 1 and every card placed, and know no nesting.

    So a pile is labelled with its whole path, and a card that is in no pile gets a category of its own.
    """
    categories: dict[tuple[str, Pile | str], int] = {}
    rows = []
    for user_id, sorter in enumerate(sorts.sorters, 1):
        for card_id, card in enumerate(sorts.cards, 1):
            pile = sorts.piles[sorter].get(card)
            label = NOT_PLACED if pile is None else " / ".join(pile) or NO_PILE
            rows.append(
                (card_id, card, categories.setdefault((sorter, pile or card), len(categories) + 1), label, user_id)
            )
    return csv_bytes(_KARDSORT_HEADERS, rows)
