"""Writes a release's tables. One pass over the database gives JSON Lines, and the other formats are made from those."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from corpus.contents.disclosure import Disclosure
from corpus.contents.records import as_text
from corpus.files import columns, fine_tuning
from corpus.files.columns import Column
from corpus.files.rows import Row, table_rows
from corpus.splits.stratify import SPLITS
from smellsort.tables import write_csv, write_xlsx

WORKBOOK = "spreadsheets/release.xlsx"
# A larger workbook takes longer to write than all other files together.
MOST_WORKBOOK_ROWS = 50_000
_ROW_GROUP_BYTES = 4 << 20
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

    def path(self, suffix: str) -> str:
        return f"{'spreadsheets' if suffix == 'csv' else self.folder}/{self.name}.{suffix}"


def write_tables(disclosure: Disclosure, folder: Path, progress: Callable[[int], None]) -> list[Table]:
    tables = _tables(disclosure)
    done = _write_lines(disclosure, folder, {table.name: table for table in tables}, progress)
    sheets = [table for table in tables if table.fits_a_sheet]
    for table in tables:
        _write_parquet(table, folder)
        progress(done)
    for table in sheets:
        with (folder / table.path("csv")).open("wb") as file:
            write_csv(file, *_sheet(table, folder))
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


def _write_lines(
    disclosure: Disclosure, folder: Path, tables: dict[str, Table], progress: Callable[[int], None]
) -> int:
    done = 0
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / table.path("jsonl")).open("wb")) for name, table in tables.items()}
        tuning = {split: stack.enter_context((folder / f"fine-tuning/{split}.jsonl").open("wb")) for split in SPLITS}
        for done, shown in enumerate(disclosure.conversations(), start=1):
            for name, row in table_rows(disclosure, shown):
                files[name].write(_line({column.name: row[column.name] for column in tables[name].columns}))
                tables[name].rows += 1
            if shown.split:
                tuning[shown.split].writelines(map(_line, fine_tuning.examples(disclosure.book, shown)))
            progress(done)
    return done


def _line(row: Row) -> bytes:
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    for raw, escaped in _LINE_BREAKS.items():
        line = line.replace(raw, escaped)
    return line


def _batches(path: Path) -> Iterator[list[Row]]:
    with path.open("rb") as file:
        while lines := file.readlines(_ROW_GROUP_BYTES):
            yield [orjson.loads(line) for line in lines]


def _write_parquet(table: Table, folder: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    plain = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}
    kinds = plain | {"texts": pa.list_(pa.string())}

    def fields(of: tuple[Column, ...]) -> list[Any]:
        return [(c.name, kinds[c.kind] if isinstance(c.kind, str) else pa.list_(pa.struct(fields(c.kind)))) for c in of]

    schema = pa.schema(fields(table.columns))
    with (folder / table.path("parquet")).open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for rows in _batches(folder / table.path("jsonl")):
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _sheet(table: Table, folder: Path) -> tuple[list[str], Iterator[list[object]]]:
    rows = (row for batch in _batches(folder / table.path("jsonl")) for row in batch)
    return [column.name for column in table.columns], ([_cell(c, row[c.name]) for c in table.columns] for row in rows)


def _cell(column: Column, value: Any) -> object:
    if column.kind == "texts":
        return "; ".join(value)
    return value if isinstance(column.kind, str) else as_text(value) if value else ""
