"""The ways to see a file as rows of cells: one for each separator of a text file, or each sheet of a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from itertools import chain
from typing import IO, Any

from smellsort.encoding import detect_encoding, storable
from smellsort.errors import InputError
from smellsort.tables.columns import ColumnError

SEPARATORS = ",\t;|"
MAX_ROW_CHARACTERS = 32_000_000
MAX_WORKBOOK_BYTES = 4 << 30
# A tenth of compressed data. Text has next to none, apart from the NULs and colour codes that are left out here.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")

# A row's first line, its cells, and what is wrong with it.
Line = tuple[int, list[str], str]
Lines = Generator[Line, None, None]


@dataclass(frozen=True)
class Grid:
    lines: Callable[[], Lines]
    # Whether a leading apostrophe may be a guard against formulas, and whether it surely is because we wrote it.
    may_be_guarded: bool = False
    is_guarded: bool = False


@contextmanager
def open_grids(stream: IO[bytes], name: str) -> Iterator[list[Grid]]:
    stream.seek(0)
    head = stream.read(1024)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file. Save it as XLSX or CSV.")
    if head.startswith(b"PK\x03\x04"):
        with _workbook(stream, name) as book:
            sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            yield [Grid(partial(_sheet_lines, sheet, name)) for sheet in sheets]
        return
    encoding = detect_encoding(stream)
    if not encoding.startswith(("utf-16", "utf-32")) and len(_CONTROL.findall(head)) > max(len(head) // 20, 8):
        raise ColumnError(f"{name} is neither text nor an XLSX workbook. Save it as CSV or XLSX.", [])
    ours = head.startswith(b'\xef\xbb\xbf"')
    yield [Grid(partial(_text_lines, stream, encoding, separator), True, ours) for separator in SEPARATORS]


class _RowTooLongError(Exception):
    pass


class _Feed:
    """Lines for `csv.reader` that can be taken back, so that a record which is not strict CSV gets a second try."""

    def __init__(self, text: IO[str]) -> None:
        self.text = text
        self.waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.ran_out = False
        self._size = 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self.waiting.popleft() if self.waiting else self.text.readline(MAX_ROW_CHARACTERS + 1)
        self.ran_out = not line
        if self.ran_out:
            raise StopIteration
        self._size = len(line) + (self._size if self.taken else 0)
        self.taken.append(line)
        if self._size > MAX_ROW_CHARACTERS:
            raise _RowTooLongError
        return line

    def skip_row(self) -> int:
        """Reads on to a line end outside quotes, keeping nothing. Returns the number of lines in the row."""
        pieces = chain(self.taken[:], iter(lambda: self.text.readline(1 << 20), ""))
        self.taken.clear()
        quotes = lines = 0
        for piece in pieces:
            quotes += piece.count('"')
            if piece.endswith(("\n", "\r")):
                lines += 1
                if quotes % 2 == 0:
                    break
        return lines

    def take_back(self) -> None:
        self.waiting.extendleft(reversed(self.taken))
        self.taken.clear()


def _text_lines(stream: IO[bytes], encoding: str, separator: str) -> Lines:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline="")
    try:
        feed, number, padded = _Feed(text), 1, None
        while True:
            try:
                record = _record(feed, separator, bool(padded))
            except _RowTooLongError:
                yield number, ["?"], f"has more than {MAX_ROW_CHARACTERS:,} characters, or a quote that is never closed"
                number += feed.skip_row()
                continue
            if record is None:
                return
            cells, problem = record
            if padded is None and len(cells) > 1 and all(map(str.strip, cells[:2])):
                padded = all(cell.startswith(" ") for cell in cells[1:] if cell)
                feed.take_back()
                continue
            yield number, [storable(cell) if "\0" in cell else cell for cell in cells], problem
            number += len(feed.taken)
            feed.taken.clear()
    finally:
        if not stream.closed:
            text.detach()


def _record(feed: _Feed, separator: str, padded: bool) -> tuple[list[str], str] | None:
    try:
        cells = next(csv.reader(feed, delimiter=separator, skipinitialspace=padded, strict=True), None)
        return None if cells is None else (cells, "")
    except csv.Error:
        feed.take_back()
    if separator == "\t" and not feed.ran_out:  # Many programs write TSV with no quoting at all.
        return next(feed).rstrip("\r\n").split("\t"), ""
    cells = next(csv.reader(feed, delimiter=separator, skipinitialspace=padded))
    return cells, "opens a quote that is never closed, so the file may be cut off" if feed.ran_out else ""


@contextmanager
def _workbook(stream: IO[bytes], name: str) -> Iterator[Any]:
    import openpyxl

    try:
        with zipfile.ZipFile(stream) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise ValueError(f"it expands to more than {MAX_WORKBOOK_BYTES >> 30} GB")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise InputError(f"{name} cannot be read as an XLSX workbook ({error}). Save it as XLSX or CSV.") from error
    try:
        yield book
    finally:
        book.close()


def _sheet_lines(sheet: Any, name: str) -> Lines:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [_cell_text(value) for value in values], ""
    except Exception as error:
        raise InputError(f"The sheet “{sheet.title}” of {name} is damaged ({error}).") from error


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    # XLSX spells control characters, and an underscore that would be mistaken for one, as `_x000D_`.
    return re.sub(r"_x(00[01][1-9A-F]|0010|005F|FFF[EF])_", lambda code: chr(int(code[1], 16)), str(value))
