"""The one reader of CSV, TSV and XLSX files, and the one writer of tables."""

from smellsort.tables.columns import Column, ColumnError
from smellsort.tables.reading import Table, open_table, read_table
from smellsort.tables.rows import Row
from smellsort.tables.spreadsheets import csv_bytes, write_csv, write_xlsx, xlsx_bytes
from smellsort.tables.typeset import latex_escape, latex_table, markdown_escape, markdown_table

__all__ = [
    "Column",
    "ColumnError",
    "Row",
    "Table",
    "csv_bytes",
    "latex_escape",
    "latex_table",
    "markdown_escape",
    "markdown_table",
    "open_table",
    "read_table",
    "write_csv",
    "write_xlsx",
    "xlsx_bytes",
]
