import base64
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import orjson
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from smellsort.errors import InputError, RefusedError
from smellsort.version import __version__
from smellsort_site.backup import layout

ROWS_IN_MEMORY = 500


def write_backup(path: Path) -> dict[str, Any]:
    """Returns the manifest. An earlier backup at that path stays until the new one is whole."""
    _check_target(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".smellsort-") as folder:
        partial = Path(folder) / path.name
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            manifest = _write_archive(file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return manifest


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the file to write, as in {path / 'smellsort.zip'}.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.exists() and path.stat().st_size:
        try:
            layout.read_manifest(path)
        except InputError:
            raise RefusedError(f"{path} exists and is not a backup, so it is left alone. Choose another.") from None


def _write_archive(file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot():
            applied = MigrationRecorder(connection).applied_migrations()
            tables = {model._meta.label_lower: _write_table(archive, model) for model in layout.backed_up_models(apps)}
        manifest = {
            "format": layout.FORMAT,
            "format_version": layout.FORMAT_VERSION,
            "written_by": __version__,
            "migrations": sorted(key for key in applied if key[0] in settings.PROJECT_APPS),
            "tables": tables,
        }
        for name in _stored_files(""):
            _write_file(archive, name)
        archive.writestr(layout.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read in the block sees one moment, and nobody's writes wait for it."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # `atomic()` would take SQLite's write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields if not field.generated]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_IN_MEMORY)
    count = 0
    with archive.open(layout.table_entry(model._meta.label_lower), "w", force_zip64=True) as entry:
        for row in rows:
            entry.write(orjson.dumps(row, default=_as_text, option=orjson.OPT_APPEND_NEWLINE))
            count += 1
    return {"columns": columns, "rows": count}


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return DjangoJSONEncoder().default(value)


def _stored_files(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}{name}" for name in sorted(files))
        for inner in sorted(folders):
            yield from _stored_files(f"{folder}{inner}/")


def _write_file(archive: zipfile.ZipFile, name: str) -> None:
    # A job may have finished with the file since it was listed.
    with (
        suppress(FileNotFoundError),
        default_storage.open(name) as stored,
        archive.open(layout.FILES + name, "w", force_zip64=True) as entry,
    ):
        shutil.copyfileobj(stored, entry)
