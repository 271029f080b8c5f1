"""The distribution table as CSV, as LaTeX and as a heat map."""

from detectors.prevalence.table import Table
from smellsort.detection.heat_map import heat_map
from smellsort.detection.prevalence import Prevalence
from smellsort.intervals import Estimate
from smellsort.tables import csv_bytes, latex_table

FORMATS = ("csv", "tex", "svg", "pdf")


def table_file(table: Table, file_format: str) -> bytes | str:
    if file_format == "csv":
        return _csv(table)
    if file_format == "tex":
        return _latex(table)
    cells = [[cell.best for cell in row.cells] for row in table.rows]
    basis = "detector, corrected" if table.is_corrected else "detector, raw" if table.question.run else "labels"
    note = f"% of {table.question.unit}s ({basis}), with 95% intervals"
    return heat_map([row.name for row in table.rows], table.columns, cells, file_format, note)


def _csv(table: Table) -> bytes:
    figures = ["raw", "difference", *(["corrected", "corrected_difference"] if table.is_corrected else [])]
    limits = Estimate.columns("prevalence", *figures[1:])
    rows = [
        [row.key, table.question.unit, group, cell.count, cell.judged, table.compared_with if place else ""]
        + [number for name in figures for number in (getattr(cell, name) or Estimate(None)).cells]
        + [" ".join(table.warnings)]
        for row in table.rows
        for place, (group, cell) in enumerate(zip(table.columns, row.cells, strict=True))
    ]
    headers = ["smell", "unit", table.question.by, "count", "judged", "compared_with", *limits, "warnings"]
    return csv_bytes(headers, rows)


def _latex(table: Table) -> str:
    rows = []
    for row in table.rows:
        rows.append([row.name, *(_percentages(cell, "raw") for cell in row.cells)])
        if table.is_corrected:
            rows.append([f"{row.name}, corrected", *(_percentages(cell, "corrected") for cell in row.cells)])
    caption = " ".join([table.caption, "All figures are percentages.", *table.warnings])
    return latex_table(["Smell", *table.columns], rows, caption=caption, label="tab:prevalence")


def _percentages(cell: Prevalence, name: str) -> str:
    estimate = getattr(cell, name)
    return "not judged" if estimate.value is None else f"{estimate:.1%}".replace("%", "")
