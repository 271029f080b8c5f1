"""Writing CSV and XLSX in which text never becomes a formula. The same rows give the same bytes."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from numbers import Real
from typing import Any

Rows = Iterable[Sequence[object]]

EXCEL_CELL_CHARACTERS = 32_767
# Apostrophes that are already there count too, so that taking one off always restores the text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NEEDS_XML_CODE = re.compile(r"[\x01-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_EPOCH = (1980, 1, 1, 0, 0, 0)


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_bytes(headers: Sequence[str], rows: Rows) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Pass numbers as numbers: the text `-1` gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guarded, headers))
    for row in rows:
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in map(_plain, row))
    return text.getvalue().encode("utf-8-sig", "replace")


def xlsx_bytes(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> bytes:
    """A workbook from `{title: (headers, rows)}`. A text longer than Excel can hold is cut, and says so."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    book.remove(book.active)
    book.properties.creator = "Smellsort"
    book.properties.created = book.properties.modified = datetime(*_EPOCH)
    for title, (headers, rows) in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet")
        sheet.freeze_panes = "A2"
        for line, row in enumerate([headers, *rows], 1):
            for position, value in enumerate(row, 1):
                _fill(sheet.cell(line, position), _plain(value))
        for cell in sheet[1]:
            cell.font = Font(bold=True)
    packed = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(packed, "w")).save()
    return _without_dates(packed)


def _plain(value: object) -> str | Real:
    if isinstance(value, Real) and not isinstance(value, bool):
        return value if math.isfinite(value) else ""
    return "" if value is None else str(value)


def _fill(cell: Any, value: str | Real) -> None:
    if not isinstance(value, str):
        cell.value = value
    elif value:
        text = _NEEDS_XML_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", value.replace("\0", "\ufffd"))
        note = " [cut to fit a spreadsheet cell]"
        cell.value = text if len(text) <= EXCEL_CELL_CHARACTERS else text[: EXCEL_CELL_CHARACTERS - len(note)] + note
        cell.data_type = "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True  # It stays text when someone edits the cell.


def _without_dates(packed: io.BytesIO) -> bytes:
    fixed = io.BytesIO()
    with zipfile.ZipFile(packed) as source, zipfile.ZipFile(fixed, "w") as target:
        for name in source.namelist():
            member = zipfile.ZipInfo(name, _EPOCH)
            member.create_system = 0
            target.writestr(member, source.read(name), zipfile.ZIP_DEFLATED)
    return fixed.getvalue()
