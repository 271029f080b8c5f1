"""A source's files, which are uploads in the file storage or paths that a command reads in place."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote

from django.core.files.storage import default_storage
from django.db import transaction

from ingest.models import Source, SourceFile
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.readers import ChatReader
from smellsort.readers.metadata import Keeper
from smellsort.readers.paths import files_under


def local_files(paths: Iterable[Path]) -> list[SourceFile]:
    return [
        SourceFile(
            name=storable(str(file)),
            size=file.stat().st_size,
            path=quote(str(file.absolute()), errors="surrogateescape"),  # A file's name need not be valid text.
            is_named=file == path,
        )
        for path in paths
        for file in files_under(path)
    ]


def location_of(file: SourceFile) -> Path | None:
    return Path(unquote(file.path, errors="surrogateescape")) if file.path else None


def open_file(file: SourceFile) -> IO[bytes]:
    try:
        if path := location_of(file):
            return path.open("rb", buffering=1 << 20)
        if file.upload:
            return default_storage.open(file.upload, "rb")
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"{file.name} cannot be opened: {error.strerror}.") from error
    raise InputError(f"The upload {file.name} is no longer here. Upload it again.")


def reader_for(source: Source, *, record_limit: int | None = None) -> ChatReader:
    options = source.options
    keeper = Keeper(tuple(options.get("keep", ())), is_preview=record_limit is not None)
    return ChatReader(options.get("format"), options.get("columns", {}), record_limit=record_limit, keeper=keeper)


def discard_uploads(source: Source) -> None:
    for name in source.files.exclude(upload="").values_list("upload", flat=True):
        transaction.on_commit(partial(default_storage.delete, name))
    source.files.update(upload="", path="")
