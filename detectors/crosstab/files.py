"""The cross-table as text, CSV, LaTeX and a heat map."""

from detectors.crosstab.table import Cell, Crosstab
from smellsort.agreement.summary import TextTable
from smellsort.detection.heat_map import shaded_table
from smellsort.errors import RefusedError
from smellsort.tables import csv_bytes, latex_table

FORMATS = ("csv", "tex", "svg", "pdf")


def text_table(table: Crosstab) -> TextTable:
    rows = zip(table.rows.values(), table.cells, table.row_totals, strict=True)
    lines = [[name, *(_printed(cell, " ") for cell in cells), f"{total:,}"] for name, cells, total in rows]
    lines.append(["All", *(f"{total:,}" for total in (*table.column_totals, table.total))])
    return [table.row_axis.title, *table.columns.values(), "All"], lines


def crosstab_file(table: Crosstab, file_format: str) -> bytes:
    if file_format == "csv":
        return _csv(table)
    if file_format == "tex":
        caption = " ".join([table.caption, *table.warnings])
        return latex_table(*text_table(table), caption=caption, label="tab:crosstab").encode()
    if not table.total:
        raise RefusedError("No turn is counted, so there is nothing to draw.")
    cells = [[(cell.share, _printed(cell, "\n")) for cell in row] for row in table.cells]
    note = f"{table.column_axis.title}; {table.unit}s, with their share of the {table.share}"
    return shaded_table(list(table.rows.values()), list(table.columns.values()), cells, file_format, note)


def _printed(cell: Cell, gap: str) -> str:
    return f"{cell.count:,}" + ("" if cell.share is None else f"{gap}({cell.share:.1%})")


def _csv(table: Crosstab) -> bytes:
    """The counts as they are shown, and to their right the shares."""
    headers = [
        table.row_axis.key,
        *table.columns,
        "total",
        *(f"share of {table.share}: {key}" for key in table.columns),
    ]
    rows = (
        [key, *(cell.count for cell in cells), total, *(cell.share for cell in cells)]
        for key, cells, total in zip(table.rows, table.cells, table.row_totals, strict=True)
    )
    return csv_bytes(headers, rows)
