"""The first rows of an uploaded table, with a choice of header for each column that is needed."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import IO, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from smellsort.errors import InputError
from smellsort.tables import Column, ColumnError, open_table
from smellsort.tables.columns import match_columns

ROWS_SHOWN = 5


def table_preview(request: HttpRequest, *layouts: Sequence[Column]) -> HttpResponse:
    """A fragment for the form that holds the field `file`. The columns to choose are those of the last layout."""
    file = request.FILES.get("file")
    try:
        context = _describe(file, layouts) if file else {}
    except InputError as error:
        context = {"problem": error}
    return render(request, "components/table_preview.html", context)


def chosen_columns(data: Mapping[str, Any], columns: Sequence[Column]) -> dict[str, str]:
    """The headers that were picked in the preview, if it was shown."""
    return {column.key: str(data[name]) for column in columns if (name := f"column_{column.key}") in data}


def _describe(file: IO[bytes], layouts: Sequence[Sequence[Column]]) -> dict[str, Any]:
    try:
        headers, rows, keys = _head(file, layouts)
    except ColumnError:
        headers, rows, keys = _head(file, ())
    found = {key: headers[at] for key, at in match_columns(headers, layouts[-1], {}).items()}
    is_another_layout = not keys <= {column.key for column in layouts[-1]}
    columns = [] if is_another_layout else [(column, found.get(column.key, "")) for column in layouts[-1]]
    return {"headers": headers, "rows": rows, "columns": columns}


def _head(file: IO[bytes], layouts: Sequence[Sequence[Column]]) -> tuple[list[str], list[tuple[str, ...]], set[str]]:
    with open_table(file, *layouts) as table:
        return table.headers, [row.cells for row in islice(table, ROWS_SHOWN)], set(table.columns)
