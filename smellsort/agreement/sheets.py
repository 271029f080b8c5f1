"""Files and data frames of labels, brought to one shape: headers, and rows of text."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smellsort.agreement.label_studio import listed_choices, read_annotations
from smellsort.files import file_content
from smellsort.tables import Column, ColumnError, Row, open_table
from smellsort.tables.reading import TableSource
from smellsort.tables.rows import tidy

if TYPE_CHECKING:
    from pandas import DataFrame, Series

NO_LABEL = "__none__"
Cell = str | tuple[str, ...]  # A data frame's cell may hold several labels.


@dataclass(frozen=True)
class Sheet:
    name: str
    headers: list[str]
    rows: list[tuple[str, Sequence[Cell]]]  # Each with its place, such as "line 7".
    broken: list[Row] = field(default_factory=list)


def file_sheet(source: TableSource, layouts: Iterable[Sequence[Column]], *, name: str = "") -> Sheet:
    """`layouts` help to find the header row. Where none fits, it is guessed."""
    file_name = name or Path(str(source if isinstance(source, Path | str) else getattr(source, "name", ""))).name
    if file_name.lower().endswith(".json"):
        stream = io.BytesIO(source) if isinstance(source, bytes) else source
        content = file_content(Path(stream)) if isinstance(stream, Path | str) else stream.read()
        rows: list[tuple[str, Sequence[Cell]]] = [
            (f"task {task}", (cell_text(task), cell_text(rater), labels or NO_LABEL))
            for task, rater, labels in read_annotations(content, file_name)
        ]
        return Sheet(file_name, ["item", "annotator", "label"], rows)
    try:
        return _file_sheet(source, layouts, name)
    except ColumnError:
        return _file_sheet(source, (), name)


def _file_sheet(source: TableSource, layouts: Iterable[Sequence[Column]], name: str) -> Sheet:
    tidied = cache(lambda text: listed_choices(text) or cell_text(text))
    with open_table(source, *layouts, name=name) as table:
        sheet = Sheet(table.name, table.headers, [])
        for row in table:
            if row.problem:
                sheet.broken.append(row)
            else:
                sheet.rows.append((row.where, tuple(map(tidied, row.cells))))
    return sheet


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
