"""Telling a sheet's layout: a row a rating, a column a rater, or the whole sheet one rater."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from smellsort.agreement.sheets import Sheet
from smellsort.tables import Column, ColumnError
from smellsort.tables.columns import folded, match_columns

CONVERSATION = Column("conversation_id", ("conversation", "conversation_hash", "conv_id", "chat_id", "chat"))
TURN = Column("turn", ("turn_number", "turn_no", "turn_id", "turn_index", "turn_idx", "round_id"))
ANNOTATOR = Column(
    "annotator",
    ("annotator_id", "annotator_name", "rater", "rater_id", "coder", "coder_id", "labeller", "labeler", "reviewer"),
)
LABEL = Column(
    "label", ("labels", "smell", "code", "rating", "category", "annotation", "class", "tag", "smells", "codes")
)
_ITEM = Column(
    "item",
    ("item_id", "unit", "unit_id", "subject", "document", "doc_id", "task", "task_id", "card", "instance_id"),
)
_WEAK_ITEM = Column("id", ("sample_id", "message_id", "text_id", "case", "sample", "text"))
POTATO = ":::"
TICKS = dict.fromkeys(("1", "true", "yes", "y", "x"), True) | dict.fromkeys(("0", "false", "no", "n", ""), False)
_NOT_RATERS = frozenset(
    {"gold", "final", "finallabel", "goldlabel", "consensus", "adjudicated", "majority", "verdict", "truth", "turn"}
    | {"note", "notes", "comment", "comments", "agree", "agreement"}
)


@dataclass(frozen=True)
class Choices:
    """Headers that the user names outright. What is left empty is recognised by its name."""

    item: Sequence[str] = ()
    annotator: str = ""
    label: str = ""
    cluster: str = ""
    raters: Sequence[str] = ()

    def header_hints(self) -> list[list[Column]]:
        item = Column("item", (*self.item, *_ITEM.synonyms, CONVERSATION.key, *CONVERSATION.synonyms, "id"))
        annotator = Column(self.annotator) if self.annotator else ANNOTATOR
        label = Column(self.label) if self.label else LABEL
        hints = [list(map(Column, self.raters))] if self.raters else [[item, annotator, label], [item, label], [item]]
        # They only find the header row, so tidying their cells would be wasted.
        return [[replace(column, verbatim=True) for column in hint] for hint in hints]


@dataclass(frozen=True)
class SheetLayout:
    """Positions of columns. With no `item` columns each row is an item."""

    item: list[int]
    cluster: int | None
    annotator: int | None = None
    label: int | None = None
    raters: Sequence[int] = ()
    codes: Sequence[int] = ()  # Columns that each say whether one code applies.


def sheet_layout(sheet: Sheet, choices: Choices, *, is_one_of_several: bool) -> SheetLayout:
    named = [*choices.item, *choices.raters, *filter(None, (choices.annotator, choices.label, choices.cluster))]
    taken = {name: _position(sheet, name) for name in named}
    free = ["" if at in taken.values() else header for at, header in enumerate(sheet.headers)]
    found = match_columns(free, [_ITEM, CONVERSATION, TURN, ANNOTATOR, LABEL, _WEAK_ITEM], {})
    item = [taken[name] for name in choices.item] or _item_columns(found)
    cluster = taken.get(choices.cluster, found.get(CONVERSATION.key))
    if cluster is None and len(item) > 1 and match_columns([sheet.headers[item[0]]], [CONVERSATION], {}):
        cluster = item[0]
    annotator, label = (
        taken.get(choices.annotator, found.get("annotator")),
        taken.get(choices.label, found.get("label")),
    )
    others = [at for at, header in enumerate(sheet.headers) if header and at not in (*item, cluster, annotator)]
    if choices.raters:
        return SheetLayout(item, cluster, raters=[taken[name] for name in choices.raters])
    if label is None and item and (layout := _column_a_code(sheet, item, cluster, annotator, is_one_of_several)):
        return layout
    if annotator is None and label is None and not is_one_of_several:
        return SheetLayout(item, cluster, raters=_rater_columns(sheet, others))
    if label is None and len(others) == 1 and item:
        label = others[0]
    if not item:
        raise _cannot_tell(sheet, "has no column for the item. Name it with --item")
    if label is None:
        raise _cannot_tell(sheet, "has no column for the label. Name it with --label")
    if sheet.headers.count(sheet.headers[label]) > 1:
        raise _cannot_tell(sheet, f"has two columns named “{sheet.headers[label]}”. Rename one")
    if annotator is None and not is_one_of_several:
        raise _cannot_tell(
            sheet, "has no column for the annotator. Name it with --annotator, or a column for each rater with --raters"
        )
    return SheetLayout(item, cluster, annotator, label)


def _column_a_code(
    sheet: Sheet, item: list[int], cluster: int | None, annotator: int | None, is_one_of_several: bool
) -> SheetLayout | None:
    """Potato writes `question:::code` and `user`. Otherwise such columns are told from raters' by a known rater."""
    codes = [at for at, header in enumerate(sheet.headers) if POTATO in header]
    if codes and annotator is None:
        annotator = match_columns(sheet.headers, [Column("user")], {}).get("user")
    others = (at for at, header in enumerate(sheet.headers) if header and at not in (*item, cluster, annotator))
    ticks = [at for at in others if all(str(row[at]).casefold() in TICKS for _, row in sheet.rows)]
    codes = codes or (ticks if len(ticks) > 1 else [])
    has_rater = annotator is not None or is_one_of_several
    return SheetLayout(item, cluster, annotator, codes=codes) if codes and has_rater else None


def _position(sheet: Sheet, name: str) -> int:
    found = match_columns(sheet.headers, [Column(name)], {})
    if not found:
        raise _cannot_tell(sheet, f"has no column “{name}”")
    return found[name]


def _item_columns(found: dict[str, int]) -> list[int]:
    for keys in (["item"], ["conversation_id", "turn"], ["id", "turn"], ["id"], ["conversation_id"], ["turn"]):
        if all(key in found for key in keys):
            return [found[key] for key in keys]
    return []


def _rater_columns(sheet: Sheet, candidates: list[int]) -> list[int]:
    """Raters draw on the same labels, which tells their columns from those of texts, dates and ids."""
    candidates = [at for at in candidates if folded(sheet.headers[at]) not in _NOT_RATERS]
    cells = {at: [label for _, row in sheet.rows for label in _labels(row[at])] for at in candidates}
    words = {at: set(column) for at, column in cells.items()}

    def borrows(at: int, other: int) -> bool:
        # A column of one word may be a rater who gave one label throughout.
        needed = 1 if len(words[other]) == 1 else max(len(cells[at]) / 3, 1)
        return sum(cell in words[other] for cell in cells[at]) >= needed

    alike = [pair for pair in combinations(candidates, 2) if borrows(*pair) and borrows(*reversed(pair))]
    if not alike:
        raise _cannot_tell(
            sheet,
            "has no columns for item, annotator and label, and no two columns that look like raters. "
            "Name them with --item, --annotator and --label, or with --raters",
        )
    raters = sorted({at for pair in alike for at in pair})
    parts = [re.fullmatch(r"(.+)[\W_]([^\W_]+)", sheet.headers[at]) for at in raters]
    stems, ends = ({part[group] for part in parts if part} for group in (1, 2))
    if min(len(stems), len(ends)) > 1 and len(stems) * len(ends) == len(raters):
        raise _cannot_tell(sheet, "seems to hold several questions. Name the raters' columns of one with --raters")
    return raters


def _labels(cell: str | tuple[str, ...]) -> Sequence[str]:
    return cell if isinstance(cell, tuple) else [part.strip() for part in cell.split(";") if part]


def _cannot_tell(sheet: Sheet, problem: str) -> ColumnError:
    found = [header for header in sheet.headers if header]
    listed = ", ".join(f"“{header[:40]}”" for header in found[:30])
    return ColumnError(f"{sheet.name} {problem}. Its columns are: {listed}.", found)
