"""Counting a round's settled turns, or their sessions, by two axes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, product
from typing import Any

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import Viewer
from annotator.labels.listing import ListedTurn, listed
from annotator.labels.queries import is_model_only, turn_states
from annotator.models import Round
from detectors.crosstab.axes import CODE, NEXT_CODE, Axis, Place, axis_for, is_settled
from smellsort.agreement.ratings import natural_key
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted

UNITS = ("turn", "session")
SHARES = ("row", "column")
_MAX_GROUPS = 200


@dataclass(frozen=True)
class Cell:
    row: str
    column: str
    count: int
    share: float | None


class Crosstab:
    """A turn with several codes counts in several cells, so a total counts turns and is not the sum of its cells.

    `share` says which total a cell is divided by. By default that is a group's if the columns are groups, and
    otherwise the row's.
    """

    def __init__(
        self,
        round: Round,
        viewer: Viewer,
        *,
        rows: str = CODE,
        columns: str = NEXT_CODE,
        unit: str = "turn",
        share: str = "",
        with_none: bool = False,
    ) -> None:
        if round.is_open_coding or round.is_calibration:
            raise RefusedError(f"“{round}” is not a labelling round, so it has no settled labels to count.")
        self.round, self.unit = round, unit
        self.row_axis, self.column_axis = (axis_for(round, key, with_none=with_none) for key in (rows, columns))
        self.share = share or ("column" if self.column_axis.reads in ("group", "session") else "row")
        self._places: dict[tuple[str, str], list[Place]] = defaultdict(list)
        self._in_row: dict[str, set[Hashable]] = defaultdict(set)
        self._in_column: dict[str, set[Hashable]] = defaultdict(set)
        self._counted: set[Hashable] = set()
        self.disputed = 0
        for place in _places(round, viewer):
            self._count(place)
        self.rows, self.columns = _lines(self.row_axis, self._in_row), _lines(self.column_axis, self._in_column)

    @property
    def total(self) -> int:
        return len(self._counted)

    @property
    def row_totals(self) -> list[int]:
        return [len(self._in_row[row]) for row in self.rows]

    @property
    def column_totals(self) -> list[int]:
        return [len(self._in_column[column]) for column in self.columns]

    @property
    def cells(self) -> list[list[Cell]]:
        return [[self._cell(row, column) for column in self.columns] for row in self.rows]

    @property
    def caption(self) -> str:
        return (
            f"Settled {self.unit}s of “{self.round}”, by {self.row_axis.title} (rows) and {self.column_axis.title} "
            f"(columns); n = {self.total:,}. Each share is of the {self.unit}s in its {self.share}."
        )

    @property
    def warnings(self) -> list[str]:
        round = self.round
        waiting = round.items.filter(excluded_reason="").count() - finished_items(round).count()
        conditions = {
            f"Left out because of a dispute: {counted(self.disputed, 'turn')}.": self.disputed,
            f"Left out until their raters are done: {counted(waiting, 'session')}.": waiting,
            "These labels are a model's, and no person's.": is_model_only(round),
            "These labels were made with a detector's suggestions in view.": round.shows_suggestions,
            "The sample is stratified, and these counts are not weighted.": round.sample and round.sample.stratify_by,
        }
        return [warning for warning, applies in conditions.items() if applies]

    def turns(self, row: str, column: str) -> Iterator[ListedTurn]:
        """Those behind one cell, with the evidence for its codes."""
        if row not in self.rows or column not in self.columns:
            raise InputError("The table has no such cell. Open it again, as its labels may have changed.")
        axes = ((self.row_axis, row), (self.column_axis, column))
        own = [key for axis, key in axes if axis.reads == "turn"]
        for place in self._places[row, column]:
            state = place.states.get(place.number)
            yield listed(state, own) if state else ListedTurn(place.session.conversation_id, place.number)

    def as_json(self) -> dict[str, Any]:
        cells = self.cells
        return {
            "rows": list(self.rows),
            "columns": list(self.columns),
            "counts": [[cell.count for cell in row] for row in cells],
            "shares": [[cell.share for cell in row] for row in cells],
            "row_names": list(self.rows.values()),
            "column_names": list(self.columns.values()),
            **{name: getattr(self, name) for name in ("row_totals", "column_totals", "total", "unit", "share")},
            **{name: getattr(self, name) for name in ("caption", "warnings")},
        }

    def _unit_of(self, place: Place) -> Hashable:
        return place.session.pk if self.unit == "session" else (place.session.pk, place.number)

    def _count(self, place: Place) -> None:
        axes = (self.row_axis, self.column_axis)
        rows, columns = (axis.values(place) for axis in axes)
        reads_labels = any(axis.reads != "group" for axis in axes)
        if rows is None or columns is None or not (reads_labels or is_settled(place.states.get(place.number))):
            self.disputed += any((state := axis.state(place)) and not state.is_settled for axis in axes)
            return
        unit = self._unit_of(place)
        self._counted.add(unit)
        for lines, keys in ((self._in_row, rows), (self._in_column, columns)):
            for key in keys:
                lines[key].add(unit)
        for cell in product(rows, columns):
            self._places[cell].append(place)

    def _cell(self, row: str, column: str) -> Cell:
        count = len(set(map(self._unit_of, self._places[row, column])))
        total = len(self._in_row[row] if self.share == "row" else self._in_column[column])
        return Cell(row, column, count, count / total if total else None)


def _places(round: Round, viewer: Viewer) -> Iterator[Place]:
    for item, group in groupby(turn_states(round, viewer, items=finished_items(round)), key=lambda state: state.item):
        states, numbers = {state.number: state for state in group}, item.session.turn_numbers
        # An imported session is only the labelled turns, and one that was passed over must not join its neighbours.
        following = {number: number + 1 for number in numbers} if round.is_imported else dict(pairwise(numbers))
        yield from (Place(item.session, number, following.get(number), states) for number in numbers)


def _lines(axis: Axis, seen: Iterable[str]) -> dict[str, str]:
    """The name of each row or column, by its key."""
    if axis.reads != "group":
        return dict(axis.names)
    groups = sorted(seen, key=natural_key)
    if len(groups) > _MAX_GROUPS:
        raise InputError(f"{axis.title} has {len(groups):,} values here, and a table takes {_MAX_GROUPS} at most.")
    return {group: group for group in groups}
