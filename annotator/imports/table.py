"""Reading a table of labels: a row for each code that a rater put on a turn."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from smellsort.agreement import NO_LABEL
from smellsort.agreement.layouts import ANNOTATOR, CONVERSATION, LABEL, TURN
from smellsort.codebook import Codebook
from smellsort.errors import InputError
from smellsort.tables import Column, Row, open_table
from smellsort.tables.columns import folded
from smellsort.tables.reading import TableSource
from workspace.names import checked_name

COLUMNS = (
    replace(CONVERSATION, synonyms=(*CONVERSATION.synonyms, "id")),
    TURN,
    ANNOTATOR,
    LABEL,
    Column("earlier_turn", ("earlier", "previous_turn"), required=False),
    Column("quote", ("evidence",), required=False, verbatim=True),
    Column("note", ("notes", "comment", "reason"), required=False, verbatim=True),
)


class Finding(NamedTuple):
    line: int
    code_key: str  # Empty for a turn that was found clean.
    earlier_turn: int | None
    quote: str
    note: str


class Rated(NamedTuple):
    conversation: str
    turn: int
    rater: str


@dataclass
class LabelFile:
    """The usable ratings, and by line why anything else was left out."""

    name: str
    ratings: dict[Rated, list[Finding]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)

    def skip(self, rated: Rated, reason: str) -> None:
        for finding in self.ratings.pop(rated, ()):
            self.problems[finding.line] = reason


def read_labels(
    source: TableSource, book: Codebook, *, name: str = "", mapping: Mapping[str, str] | None = None
) -> LabelFile:
    """A label may be a code's key or its name."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for code in book.labels:
        for spelling in (code.name, code.key):
            spellings[folded(spelling)].add(code.key)
    exact = {code.key: code.key for code in book.labels}
    spoiled: dict[Rated, int] = {}
    with open_table(source, COLUMNS, name=name, mapping=mapping) as table:
        file = LabelFile(table.name)
        for row in table:
            rated = None
            try:
                rated = _rated(row)
                key = exact.get(row["label"]) or _code_key(row["label"], spellings)
                finding = Finding(row.line, key, _earlier_turn(row, rated, file), row["quote"], row["note"].strip())
                file.ratings.setdefault(rated, []).append(finding)
            except InputError as error:
                file.problems[row.line] = _without_place(str(error), row)
                if rated := rated or _probably_rated(row):
                    spoiled.setdefault(rated, row.line)
    _refuse_counting_from_zero(file)
    for rated, line in spoiled.items():
        # With the rest stored, the code of the bad row would count as judged absent.
        file.skip(rated, f"Left out with line {line}, which is part of the same rating.")
    for rated, findings in list(file.ratings.items()):
        if len({bool(finding.code_key) for finding in findings}) > 1:
            file.skip(rated, f"{rated.rater} gave this turn both {NO_LABEL} and a code.")
    return file


def _without_place(message: str, row: Row) -> str:
    return message.replace(f"Line {row.line}: ", "The ", 1).replace(f"Line {row.line} ", "The line ", 1)


def _refuse_counting_from_zero(file: LabelFile) -> None:
    """Skipping only turn 0 would put every other label on the wrong turn."""
    with_zero = {rated.conversation for rated in file.ratings if rated.turn == 0}
    if 2 * len(with_zero) > len({rated.conversation for rated in file.ratings}):
        raise InputError(f"{file.name} counts turns from 0, and Smellsort counts them from 1. Add 1 to each.")


def _rated(row: Row) -> Rated:
    turn = row.integer("turn")
    if not row["conversation_id"]:
        raise InputError("The conversation's id is empty.")
    if turn is None:
        raise InputError("The turn is empty.")
    return Rated(row["conversation_id"], turn, checked_name(row["annotator"], "annotator", limit=200))


def _probably_rated(row: Row) -> Rated | None:
    """Whose rating a broken line belongs to, where its first cells still tell."""
    try:
        return _rated(replace(row, problem=""))
    except InputError:
        return None


def _code_key(label: str, spellings: Mapping[str, set[str]]) -> str:
    if label.lower() == NO_LABEL:
        return ""
    if not label:
        raise InputError(f"The label is empty. Write {NO_LABEL} for a turn that was rated and has no smell.")
    if folded(label) not in spellings:
        keys = ", ".join(list(dict.fromkeys(key for keys in spellings.values() for key in sorted(keys)))[:12])
        raise InputError(f"“{label[:60]}” is not a code of the taxonomy. Use {NO_LABEL}, or a code such as: {keys}.")
    key, *others = sorted(spellings[folded(label)])
    if others:
        raise InputError(f"Several codes are called “{label[:60]}”. Write the key: {' or '.join([key, *others])}.")
    return key


def _earlier_turn(row: Row, rated: Rated, file: LabelFile) -> int | None:
    """A bad one costs only itself, and not the label."""
    try:
        number = row.integer("earlier_turn")
    except InputError:
        number = 0
    if number is None or 0 < number < rated.turn:
        return number
    file.problems[row.line] = (
        f"“{row['earlier_turn'][:40]}” is not a turn before turn {rated.turn}. The label is stored without it."
    )
    return None
