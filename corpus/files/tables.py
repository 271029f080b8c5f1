"""Writes a release's tables. One pass over the database gives JSON Lines and CSV. The rest is made from those."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings

from corpus.contents.disclosure import Disclosure
from corpus.contents.records import as_text
from corpus.files import columns, fine_tuning
from corpus.files.columns import Column
from corpus.files.rows import Row, table_rows
from corpus.splits.stratify import SPLITS
from smellsort.tables import csv_bytes, write_xlsx
from smellsort.tables.spreadsheets import csv_lines
from workspace.shares import in_shares

WORKBOOK = "spreadsheets/release.xlsx"
# A larger workbook takes longer to write than all other files together.
MOST_WORKBOOK_ROWS = 50_000
_CONVERSATIONS_AT_ONCE = 25
_ROW_GROUP_BYTES = 4 << 20
_BUFFER_BYTES = 256 << 10
# JSON allows these raw, but many readers take them for the end of a line.
_LINE_BREAKS = {separator.encode(): f"\\u{ord(separator):04x}".encode() for separator in "\x85\u2028\u2029"}


@dataclass
class Table:
    name: str
    folder: str
    columns: tuple[Column, ...]
    description: str
    fits_a_sheet: bool = True
    rows: int = 0

    @property
    def headers(self) -> list[str]:
        return [column.name for column in self.columns]

    def path(self, suffix: str) -> str:
        return f"{'spreadsheets' if suffix == 'csv' else self.folder}/{self.name}.{suffix}"


def write_tables(disclosure: Disclosure, folder: Path, progress: Callable[[int], None]) -> list[Table]:
    tables = _tables(disclosure)
    sheets = [table for table in tables if table.fits_a_sheet]
    done = _write_lines(disclosure, folder, tables, progress)
    with ThreadPoolExecutor(settings.PROCESSES) as pool:
        for _ in pool.map(partial(_write_parquet, folder=folder), reversed(tables)):
            progress(done)
    if fit_a_workbook(tables):
        with (folder / WORKBOOK).open("wb") as file:
            write_xlsx(file, {table.name: _sheet(table, folder) for table in sheets})
    return tables


def fit_a_workbook(tables: list[Table]) -> bool:
    return sum(table.rows for table in tables if table.fits_a_sheet) <= MOST_WORKBOOK_ROWS


def _tables(disclosure: Disclosure) -> list[Table]:
    by_code = columns.turn_code_columns(disclosure.book)
    study = columns.study_columns(disclosure.book, disclosure.metadata_names)
    of_turns = {f"answer:{question.key}" for question in disclosure.book.questions if question.unit == "turn"}
    sessions = (*columns.SESSIONS, *(column for column in study if column.name not in of_turns))
    unresolved = (*columns.UNRESOLVED, *study)
    return [
        *(
            Table(split, "data", (*columns.TURNS, *study), f"The settled turns of the {split} split.")
            for split in SPLITS
        ),
        Table("turn_codes", "tables", by_code, "The state of every code on every turn. Train and evaluate on this."),
        Table("unresolved", "tables", unresolved, "Turns with a code that is not settled. None is clean."),
        Table("ratings", "tables", columns.RATINGS, "Each rater's own labels, before any discussion."),
        Table("sessions", "tables", sessions, "The whole session around each turn.", fits_a_sheet=False),
    ]


def _write_lines(disclosure: Disclosure, folder: Path, tables: list[Table], progress: Callable[[int], None]) -> int:
    heads = {table.path("jsonl"): b"" for table in tables} | {_tuning_path(split): b"" for split in SPLITS}
    heads |= {table.path("csv"): csv_bytes(table.headers, []) for table in tables if table.fits_a_sheet}
    done, positions = 0, range(disclosure.release.conversations.count())
    with ExitStack() as stack:
        files = {path: stack.enter_context((folder / path).open("wb", _BUFFER_BYTES)) for path in heads}
        for path, head in heads.items():
            files[path].write(head)
        for pieces in in_shares(partial(_pieces, disclosure, tables), positions, batch_size=_CONVERSATIONS_AT_ONCE):
            for path, lines in pieces.items():
                files[path].writelines(lines)
            for table in tables:
                table.rows += len(pieces[table.path("jsonl")])
            progress(done := min(done + _CONVERSATIONS_AT_ONCE, len(positions)))
    return done


def _pieces(disclosure: Disclosure, tables: list[Table], positions: Sequence[int]) -> dict[str, list[bytes]]:
    """What these conversations add to each file."""
    pieces: dict[str, list[bytes]] = defaultdict(list)
    rows = defaultdict(list)
    for shown in disclosure.conversations(positions):
        for name, row in table_rows(disclosure, shown):
            rows[name].append(row)
        if shown.split:
            pieces[_tuning_path(shown.split)] += map(_line, fine_tuning.examples(disclosure.book, shown))
    for table in tables:
        names, own = table.headers, rows[table.name]
        pieces[table.path("jsonl")] = [_line({name: row[name] for name in names}) for row in own]
        if table.fits_a_sheet:
            pieces[table.path("csv")] = [csv_lines(_cells(table, own))]
    return pieces


def _tuning_path(split: str) -> str:
    return f"fine-tuning/{split}.jsonl"


def _line(row: Row) -> bytes:
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    for raw, escaped in _LINE_BREAKS.items():
        # Looking for one byte is many times faster than looking for several.
        if raw[-1] in line:
            line = line.replace(raw, escaped)
    return line


def _write_parquet(table: Table, folder: Path) -> None:
    import pyarrow as pa
    import pyarrow.json as pj
    import pyarrow.parquet as pq

    plain = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}
    kinds = plain | {"texts": pa.list_(pa.string())}

    def fields(of: tuple[Column, ...]) -> list[Any]:
        return [(c.name, kinds[c.kind] if isinstance(c.kind, str) else pa.list_(pa.struct(fields(c.kind)))) for c in of]

    schema = pa.schema(fields(table.columns))
    source, target = folder / table.path("jsonl"), folder / table.path("parquet")
    with source.open("rb") as lines, target.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while group := lines.read(_ROW_GROUP_BYTES) + lines.readline():
            whole = pj.ReadOptions(use_threads=False, block_size=len(group))
            writer.write_table(pj.read_json(pa.BufferReader(group), whole, pj.ParseOptions(explicit_schema=schema)))


def _sheet(table: Table, folder: Path) -> tuple[list[str], Iterator[list[object]]]:
    def rows() -> Iterator[Row]:
        with (folder / table.path("jsonl")).open("rb") as lines:
            yield from map(orjson.loads, lines)

    return table.headers, _cells(table, rows())


def _cells(table: Table, rows: Iterable[Row]) -> Iterator[list[object]]:
    lists = [
        (place, "; ".join if c.kind == "texts" else as_text) for place, c in enumerate(table.columns) if _is_list(c)
    ]
    for cells in map(list, map(itemgetter(*table.headers), rows)):
        for place, written in lists:
            cells[place] = written(cells[place]) if cells[place] else ""
        yield cells


def _is_list(column: Column) -> bool:
    return column.kind == "texts" or not isinstance(column.kind, str)
