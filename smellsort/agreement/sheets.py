"""Files and data frames of labels, brought to one shape: headers, and rows of text."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from smellsort.agreement.json_rows import is_json, json_rows
from smellsort.encoding import storable
from smellsort.readers import Skip
from smellsort.tables import Column, ColumnError, open_table
from smellsort.tables.reading import TableSource, opened
from smellsort.tables.rows import tidy

if TYPE_CHECKING:
    from pandas import DataFrame, Series

NO_LABEL = "__none__"
_MAX_KEYS = 1000
Cell = str | tuple[str, ...]  # A data frame's cell may hold several labels.


@dataclass(frozen=True)
class Sheet:
    name: str
    headers: list[str]
    rows: list[tuple[str, Sequence[Cell]]]  # Each with its place, such as "line 7".
    skipped: list[Skip] = field(default_factory=list)
    broken: list[Sequence[Cell]] = field(default_factory=list)  # What could be read of the skipped lines.
    untidied: list[Sequence[object]] = field(default_factory=list)  # For each of a file's rows, its cells as written.


def file_sheet(source: TableSource, layouts: Iterable[Sequence[Column]], *, name: str = "") -> Sheet:
    """A table, JSON Lines or Label Studio's JSON. `layouts` help to find the header row, or it is guessed."""
    with ExitStack() as stack:
        stream = opened(source, stack)
        name = name or Path(str(getattr(stream, "name", None) or "The file")).name
        if name.lower().endswith((".json", ".jsonl")) or is_json(stream):
            return _json_sheet(stream, name)
        try:
            return _table_sheet(stream, layouts, name)
        except ColumnError:
            return _table_sheet(stream, (), name)


def _json_sheet(stream: IO[bytes], name: str) -> Sheet:
    rows, skipped = json_rows(stream, name)
    keys = list(dict.fromkeys(key for _, record in rows for key in record))[:_MAX_KEYS]
    sheet = Sheet(name, list(map(storable, keys)), [], skipped)
    for where, record in rows:
        sheet.untidied.append([record.get(key) for key in keys])
        sheet.rows.append((where, tuple(map(_json_cell, sheet.untidied[-1]))))
    return sheet


def _json_cell(value: object) -> Cell:
    if isinstance(value, dict):
        value = value.get("choices", "")  # Label Studio writes several choices so.
    if isinstance(value, list):
        texts = tuple(cell_text(storable(str(part))) for part in value if isinstance(part, str | int | float))
        return texts or ("" if value else NO_LABEL)
    return "" if value is None else cell_text(storable(str(value)))


def _table_sheet(stream: IO[bytes], layouts: Iterable[Sequence[Column]], name: str) -> Sheet:
    tidied = cache(_table_cell)
    with open_table(stream, *layouts, name=name) as table:
        sheet = Sheet(table.name, table.headers, [])
        for row in table:
            cells = tuple(map(tidied, row.cells))
            if row.problem:
                sheet.skipped.append(Skip(row.where, f"The line {row.problem}.", name))
                sheet.broken.append(cells)
            else:
                sheet.rows.append((row.where, cells))
                sheet.untidied.append(row.cells)
    return sheet


def _table_cell(text: str) -> Cell:
    """A cell may hold a list of labels in JSON."""
    try:
        return _json_cell(json.loads(text)) if text.startswith(('{"choices"', '["', "[]")) else cell_text(text)
    except (ValueError, RecursionError):
        return cell_text(text)


def frame_sheet(frame: DataFrame | Series, *, name: str = "The data frame") -> Sheet:
    """A named index counts as a column, as does the index of a series."""
    from pandas import Series

    if isinstance(frame, Series):
        frame = frame.rename("label").rename_axis("item" if frame.index.nlevels == 1 else frame.index.names).to_frame()
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = [(f"row {label}", tuple(map(_cell, row))) for label, row in zip(frame.index, cells, strict=True)]
    return Sheet(name, list(map(str, frame.columns)), [*rows])


def _cell(value: Any) -> Cell:
    if isinstance(value, str) or not isinstance(value, Collection):
        return cell_text(value)
    return tuple(cell_text(label) for label in value) or NO_LABEL


def cell_text(value: object) -> str:
    """An item, a rater or a label, spelled one way: `3`, `3.0` and the full-width `３` are the same."""
    text = tidy(str(value))
    return text if text.isascii() or not text.isdecimal() else unicodedata.normalize("NFKC", text)
