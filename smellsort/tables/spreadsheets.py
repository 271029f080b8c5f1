"""Writing CSV and XLSX in which text never becomes a formula. The same rows give the same bytes."""

import codecs
import csv
import io
import math
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain
from numbers import Real
from typing import IO, Any

Rows = Iterable[Sequence[object]]
Sheets = Mapping[str, tuple[Sequence[str], Rows]]

EXCEL_CELL_CHARACTERS = 32_767
# Apostrophes that are already there count too, so that taking one off always restores the text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NEEDS_XML_CODE = re.compile(r"[\x01-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_EPOCH = (1980, 1, 1, 0, 0, 0)


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(stream: IO[bytes], headers: Sequence[str], rows: Rows) -> None:
    """UTF-8 with the byte-order mark that Excel needs. Pass numbers as numbers: the text `-1` gets an apostrophe."""
    _write_rows(codecs.getwriter("utf-8-sig")(stream, "replace"), chain([headers], rows))


def csv_lines(rows: Rows) -> bytes:
    """More rows for a file that `write_csv` began."""
    _write_rows(codecs.getwriter("utf-8")(stream := io.BytesIO(), "replace"), rows)
    return stream.getvalue()


def _write_rows(stream: codecs.StreamWriter, rows: Rows) -> None:
    # Nearly all cells are whole numbers or begin with a letter or digit, and those need no further look.
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [cell if type(cell) is int or (type(cell) is str and cell[:1].isalnum()) else _safe(cell) for cell in row]
        for row in rows
    )


def _safe(cell: object) -> str | Real:
    return guarded(plain) if isinstance(plain := _plain(cell), str) else plain


def write_xlsx(stream: IO[bytes], sheets: Sheets) -> None:
    """A workbook from `{title: (headers, rows)}`. A text longer than Excel can hold is cut, and says so."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)
    book.properties.creator = "Smellsort"
    book.properties.created = book.properties.modified = datetime(*_EPOCH)
    for title, (headers, rows) in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet")
        sheet.freeze_panes = "A2"
        head = [_filled(WriteOnlyCell(sheet), header) for header in headers]
        for cell in head:
            cell.font = Font(bold=True)
        sheet.append(head)
        for row in rows:
            sheet.append([_filled(WriteOnlyCell(sheet), _plain(value)) for value in row])
    with tempfile.TemporaryFile() as packed:
        ExcelWriter(book, zipfile.ZipFile(packed, "w")).save()
        _copy_without_dates(packed, stream)


def csv_bytes(headers: Sequence[str], rows: Rows) -> bytes:
    write_csv(stream := io.BytesIO(), headers, rows)
    return stream.getvalue()


def xlsx_bytes(sheets: Sheets) -> bytes:
    write_xlsx(stream := io.BytesIO(), sheets)
    return stream.getvalue()


def _plain(value: object) -> str | Real:
    if not isinstance(value, (str, bool)) and isinstance(value, Real):
        return value if math.isfinite(value) else ""
    return "" if value is None else str(value)


def _filled(cell: Any, value: str | Real) -> Any:
    if not isinstance(value, str):
        cell.value = value
    elif value:
        text = _NEEDS_XML_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", value.replace("\0", "\ufffd"))
        cell.value = _within_a_cell(text)
        cell.data_type = "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True  # It stays text when someone edits the cell.
    return cell


def _within_a_cell(text: str) -> str:
    """Excel counts in UTF-16 units, so an emoji takes two."""
    units, note = text.encode("utf-16-le", "replace"), " [cut to fit a spreadsheet cell]"
    if len(units) <= 2 * EXCEL_CELL_CHARACTERS:
        return text
    return units[: 2 * (EXCEL_CELL_CHARACTERS - len(note))].decode("utf-16-le", "ignore") + note


def _copy_without_dates(packed: IO[bytes], stream: IO[bytes]) -> None:
    with zipfile.ZipFile(packed) as source, zipfile.ZipFile(stream, "w") as target:
        for old in source.infolist():
            new = zipfile.ZipInfo(old.filename, _EPOCH)
            new.create_system, new.compress_type, new.file_size = 0, zipfile.ZIP_DEFLATED, old.file_size
            with source.open(old) as content, target.open(new, "w") as copy:
                shutil.copyfileobj(content, copy)
