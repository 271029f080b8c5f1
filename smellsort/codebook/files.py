"""Reading a codebook from a file of any supported format, and writing one."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from smellsort.codebook.json_file import read_json, write_json
from smellsort.codebook.qdc import read_qdc, write_qdc
from smellsort.codebook.table_file import read_rows, write_csv
from smellsort.codebook.tree import Codebook
from smellsort.encoding import detect_encoding
from smellsort.errors import InputError

MAX_FILE_BYTES = 20 << 20
MAX_PROJECT_BYTES = 50 << 20


class Format(NamedTuple):
    write: Callable[[Codebook], bytes]
    content_type: str


FORMATS = {
    "csv": Format(write_csv, "text/csv; charset=utf-8"),
    "json": Format(write_json, "application/json"),
    "qdc": Format(write_qdc, "application/xml"),
}


def read_codebook(content: bytes, file_name: str = "codebook") -> Codebook:
    """CSV, TSV, XLSX, JSON or REFI-QDA, told apart by content. A codebook with no name of its own gets the file's."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{file_name} is larger than {MAX_FILE_BYTES >> 20} MB, which no codebook is.")
    name = PurePath(file_name).stem
    content = _project_xml(content) or content
    if not content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        text = content.decode(detect_encoding(io.BytesIO(content)), "replace").lstrip("\ufeff")
        if re.match(r"\s*<[?!A-Za-z]", text):
            return read_qdc(text, name)
        if re.match(r'\s*(\{|\[\s*[{\]"])', text):
            return read_json(text, name)
    return read_rows(content, name, file_name)


def _project_xml(content: bytes) -> bytes:
    """Of a REFI-QDA project, which is a zip. Empty for any other file."""
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.filename.lower().endswith(".qde"):
                if member.file_size > MAX_PROJECT_BYTES:
                    raise InputError(f"The project is larger than {MAX_PROJECT_BYTES >> 20} MB. Export its codebook.")
                return archive.read(member)
    return b""


def write_codebook(book: Codebook, file_format: str) -> bytes:
    if file_format not in FORMATS:
        raise InputError(f"A codebook can be written as {', '.join(FORMATS)}, but not as “{file_format}”.")
    return FORMATS[file_format].write(book)
