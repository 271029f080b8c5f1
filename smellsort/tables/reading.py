"""Reading a table as people save it: finding its separator or sheet, its header row and its columns."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from smellsort.errors import InputError
from smellsort.tables.columns import AND, Column, ColumnError, folded, match_columns, missing_columns
from smellsort.tables.grids import Grid, Line, open_grids
from smellsort.tables.rows import Row, tidy
from smellsort.tables.spreadsheets import unguarded

TableSource = Path | str | bytes | IO[bytes]
HEADER_SEARCH_ROWS = 30


@dataclass(frozen=True)
class Table:
    """`columns` gives the header under which each key was found."""

    name: str
    headers: list[str]
    columns: dict[str, str]
    rows: Iterable[Row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)


class _Header(NamedTuple):
    grid: Grid
    line: int
    names: list[str]
    layout: Sequence[Column] = ()
    positions: dict[str, int] = {}


def read_table(
    source: TableSource, *layouts: Sequence[Column], name: str = "", mapping: Mapping[str, str] | None = None
) -> Table:
    """A whole table, from a path, bytes or a seekable binary stream such as an upload.

    Each layout is a list of columns that would do, and the first that fits is used. With none, the header row is
    guessed, for a preview. `mapping` names the header for a key outright; an empty name leaves the key out, and several
    joined by `AND` give their cells joined by `-`.
    """
    with open_table(source, *layouts, name=name, mapping=mapping) as table:
        return replace(table, rows=list(table))


@contextmanager
def open_table(
    source: TableSource, *layouts: Sequence[Column], name: str = "", mapping: Mapping[str, str] | None = None
) -> Iterator[Table]:
    """As `read_table`, but the rows are streamed, once."""
    with ExitStack() as stack:
        stream = opened(source, stack)
        name = name or Path(str(getattr(stream, "name", None) or "The file")).name
        grids = stack.enter_context(open_grids(stream, name))
        parts = {key: headers.split(AND) for key, headers in (mapping or {}).items()}
        mapping = {key + AND * at: header for key, headers in parts.items() for at, header in enumerate(headers)}
        layouts = tuple([*layout, *(Column(key) for key in mapping if AND in key)] for layout in layouts)
        header = _find_header([(grid, _head(grid)) for grid in grids], layouts, mapping, name)
        lines = stack.enter_context(closing(header.grid.lines()))
        columns = {key: header.names[position] for key, position in header.positions.items()}
        yield Table(name, header.names, columns, _rows(lines, header))


def opened(source: TableSource, stack: ExitStack) -> IO[bytes]:
    """The source as a stream, which the stack closes if it was opened here."""
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if not isinstance(source, Path | str):
        return source
    try:
        return stack.enter_context(Path(source).open("rb"))
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from error


def _head(grid: Grid) -> list[Line]:
    with closing(grid.lines()) as lines:
        return list(islice((line for line in lines if any(map(str.strip, line[1]))), HEADER_SEARCH_ROWS))


def _names(grid: Grid, cells: list[str]) -> list[str]:
    return [(unguarded(cell) if grid.may_be_guarded else cell).strip("\ufeff").strip() for cell in cells]


def _find_header(
    heads: list[tuple[Grid, list[Line]]], layouts: Sequence[Sequence[Column]], mapping: Mapping[str, str], name: str
) -> _Header:
    rows = [_Header(grid, line, _names(grid, cells)) for grid, head in heads for line, cells, _ in head]
    if not rows:
        raise InputError(f"{name} is empty.")
    guess = _guess_header(heads)
    nearest: list[str] = []
    for layout in layouts:
        # The guess goes first, so that it wins a tie with a title or a row of data.
        tried = [
            row._replace(layout=layout, positions=match_columns(row.names, layout, mapping)) for row in [guess, *rows]
        ]
        best = min(tried, key=lambda row: (len(missing_columns(row.positions, layout, mapping)), -len(row.positions)))
        missing = missing_columns(best.positions, layout, mapping)
        # A row of data may read like a header of this layout, while another layout fits the real one better.
        is_outdone = best.line > guess.line and any(
            _fit(guess, other, mapping) > len(best.positions) for other in layouts
        )
        if not missing and not is_outdone:
            _refuse_twins(best, name)
            return best
        if missing and (not nearest or len(missing) < len(nearest)):
            nearest = missing
    if not layouts:
        return guess
    raise ColumnError.lacking(name, nearest, guess.names)


def _fit(header: _Header, layout: Sequence[Column], mapping: Mapping[str, str]) -> int:
    """How many of the layout's columns the row has, or 0 if it lacks one that is needed."""
    positions = match_columns(header.names, layout, mapping)
    return 0 if missing_columns(positions, layout, mapping) else len(positions)


def _guess_header(heads: list[tuple[Grid, list[Line]]]) -> _Header:
    """In the grid with the most rows of one width, the first row that is about as full as any."""

    def regularity(head: list[Line]) -> tuple[int, int]:
        widths = Counter(len(cells) for _, cells, _ in head if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, len(head)))

    grid, head = max(heads, key=lambda pair: regularity(pair[1]))
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells, _ in head]
    usual = sorted(filled)[len(filled) // 2]
    line, cells, _ = next(row for row, count in zip(head, filled, strict=True) if count >= usual)
    return _Header(grid, line, _names(grid, cells))


def _refuse_twins(header: _Header, name: str) -> None:
    for position in header.positions.values():
        if header.names.count(header.names[position]) > 1:
            raise ColumnError(f"{name} has two columns named “{header.names[position]}”. Rename one.", header.names)


def _rows(lines: Iterable[Line], header: _Header) -> Iterator[Row]:
    width, folded_names = len(header.names), list(map(folded, header.names))
    for line, cells, problem in lines:
        filled = [cell for cell in cells if cell and not cell.isspace()]
        if line <= header.line or not filled or (filled == ["```"] and width > 1 and cells[0] == "```"):
            continue
        if folded(cells[0][:200]) == folded_names[0] and width > 1 and list(map(folded, cells)) == folded_names:
            continue  # Files that were joined end to end repeat their header.
        if header.grid.may_be_guarded and not problem and any(map(str.strip, cells[width:])):
            problem = f"has {len(cells)} cells under {width} headers; a text that holds the separator needs quotes"
        yield _row(line, (cells + [""] * width)[:width], problem, header)


def _row(line: int, cells: list[str], problem: str, header: _Header) -> Row:
    grid = header.grid
    plain = list(map(unguarded, cells)) if grid.may_be_guarded else cells
    exact = plain if grid.is_guarded else cells
    values = {}
    for column in header.layout:
        at = header.positions.get(column.key)
        values[column.key] = "" if at is None else exact[at] if column.verbatim else tidy(plain[at])
        if AND in column.key and (part := values.pop(column.key)):
            values[column.key.rstrip(AND)] += f"-{part}"
    return Row(line, tuple(exact), values, problem)
