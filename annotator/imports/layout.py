"""Which of a sheet's columns hold the turn, the rater and the labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotator.imports.translation import Translator
from smellsort.agreement.layouts import ANNOTATOR, CONVERSATION, LABEL, POTATO, TICKS, TURN
from smellsort.agreement.sheets import NO_LABEL, Cell, Sheet
from smellsort.readers.formats.table import TEXT_COLUMNS
from smellsort.tables import Column, ColumnError
from smellsort.tables.columns import AND, match_columns

COLUMNS = (
    replace(CONVERSATION, synonyms=(*CONVERSATION.synonyms, "id")),
    replace(TURN, synonyms=(*TURN.synonyms, "round_number", "round_no", "round")),
    replace(ANNOTATOR, synonyms=(*ANNOTATOR.synonyms, "completed_by")),
    LABEL,
    Column("earlier_turn", ("earlier", "previous_turn")),
    Column("quote", ("evidence",)),
    Column("note", ("notes", "comment", "reason", "rationale", "analysis", "explanation")),
    Column("covered", ("judged",)),
    *TEXT_COLUMNS,
)


@dataclass(frozen=True)
class LabelLayout:
    """Positions of columns. Labels are in `labels`, in `ticks`, which are a code each, or in `raters`."""

    found: Mapping[str, int]
    ids: Sequence[int]
    labels: Sequence[int]
    ticks: Sequence[int]
    raters: Sequence[int]

    @property
    def holds_chats(self) -> bool:
        return "prompt" in self.found and "answer" in self.found


def header_hints(mapping: Mapping[str, str]) -> list[list[Column]]:
    """They only find the header row, so they leave the cells as they are."""
    named = [Column(header) for headers in mapping.values() for header in headers.split(AND) if header]
    columns = [
        *named,
        *(replace(column, required=column is COLUMNS[0]) for column in COLUMNS if column.key not in mapping),
    ]
    return [[replace(column, verbatim=True) for column in columns]]


def parts_of(cell: Cell) -> Sequence[str]:
    return cell if isinstance(cell, tuple) else [cell] if cell else []


def found_columns(sheet: Sheet, mapping: Mapping[str, str]) -> dict[str, int]:
    return match_columns(sheet.headers, COLUMNS, {key: headers.split(AND)[0] for key, headers in mapping.items()})


def label_layout(sheet: Sheet, mapping: Mapping[str, str], translator: Translator, *, has_rater: bool) -> LabelLayout:
    """`mapping` names headers outright. `has_rater` says that the file's one rater is named apart from it."""
    named = {key: [_position(sheet, name) for name in names.split(AND)] for key, names in mapping.items() if names}
    found = found_columns(sheet, mapping)
    if any(POTATO in header for header in sheet.headers):
        found = match_columns(sheet.headers, [Column("annotator", ("user",))], {}) | found
    if "conversation_id" not in found:
        raise ColumnError.lacking(sheet.name, ["conversation_id"], sheet.headers)
    ids = named.get("conversation_id", [found["conversation_id"]])
    taken = {*ids, *(at for key, at in found.items() if key != "label")}
    free = [at for at, header in enumerate(sheet.headers) if header and at not in taken]
    labels, ticks, raters = named.get("label"), list[int](), list[int]()
    if labels is None:
        ticks = _tick_columns(sheet, free, translator)
        coded = [at for at in free if at not in ticks and _holds_codes(sheet, at, translator)]
        labels = [at for at in free if at == found.get("label") and at not in ticks]
        labels += [at for at in coded if at not in labels and translator.category(sheet.headers[at])]
        if not labels and not ticks:
            is_wide = len(coded) > 1 and "annotator" not in found and not has_rater
            labels, raters = ([], coded) if is_wide else (_of_one_rater(sheet, coded), [])
    layout = LabelLayout(found, ids, labels, ticks, raters)
    _check(sheet, layout, translator, has_rater)
    return layout


def _position(sheet: Sheet, header: str) -> int:
    if not (found := match_columns(sheet.headers, [Column(header)], {})):
        raise ColumnError.lacking(sheet.name, [header], sheet.headers)
    return found[header]


def _tick_columns(sheet: Sheet, free: list[int], translator: Translator) -> list[int]:
    """Those named after a code and, beside them, any other that only says yes or no."""
    values = {at: {str(cells[at]).casefold() for _, cells in sheet.rows} for at in free}
    coded = [at for at in free if POTATO in sheet.headers[at] or translator.key(sheet.headers[at])]
    coded = [at for at in coded if POTATO in sheet.headers[at] or values[at] & TICKS.keys()]
    others = [at for at in free if values[at] <= TICKS.keys() and any(TICKS[value] for value in values[at])]
    others = [at for at in others if not translator.category(sheet.headers[at])]
    return sorted({*coded, *others}) if coded else []


def _holds_codes(sheet: Sheet, at: int, translator: Translator) -> bool:
    """Whether most of its cells do. Numbers are steps of a scale only under the name of its category."""
    header = sheet.headers[at]
    cells = [part for _, cells in sheet.rows[:500] for part in parts_of(cells[at])]
    usable = (cell for cell in cells if translator.category(header) or not cell.lstrip("-").isdecimal())
    return 2 * sum(cell == NO_LABEL or bool(translator.translate(cell, header)[0]) for cell in usable) > len(cells)


def _of_one_rater(sheet: Sheet, coded: list[int]) -> list[int]:
    """In Label Studio's CSV each is a question. Elsewhere one may as well hold predictions or a final decision."""
    is_list = len(coded) == 1 and any(isinstance(cells[coded[0]], tuple) for _, cells in sheet.rows)
    if coded and not (is_list or is_label_studio(sheet)):
        listed = ", ".join(f"“{sheet.headers[at][:40]}”" for at in coded)
        raise ColumnError(f"{sheet.name} has codes under {listed}. Name those to read (--column label=HEADER).")
    return coded


def is_label_studio(sheet: Sheet) -> bool:
    return "annotation_id" in sheet.headers


def _check(sheet: Sheet, layout: LabelLayout, translator: Translator, has_rater: bool) -> None:
    is_about_sessions = any(question.unit == "session" for question in translator.book.questions)
    if "turn" not in layout.found and not (layout.holds_chats or is_about_sessions):
        raise ColumnError.lacking(sheet.name, ["turn"], sheet.headers)
    if not (layout.labels or layout.ticks or layout.raters):
        raise ColumnError.lacking(sheet.name, ["label"], sheet.headers)
    if "annotator" in layout.found and has_rater:
        header = sheet.headers[layout.found["annotator"]]
        raise ColumnError(f"{sheet.name} names its raters under “{header}”. Leave out --annotator, or that column.")
    if not ("annotator" in layout.found or has_rater or layout.raters):
        lack = ColumnError.lacking(sheet.name, ["annotator"], sheet.headers)
        raise ColumnError(f"{lack} If it has one rater, name them (--annotator NAME).")
    for at in (*layout.found.values(), *layout.labels, *layout.ticks, *layout.raters):
        if sheet.headers.count(sheet.headers[at]) > 1:
            raise ColumnError(f"{sheet.name} has two columns named “{sheet.headers[at]}”. Rename one.")
