"""Loads a backup into the tables as they were when it was written, and then migrates them."""

import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from smellsort.errors import InputError, RefusedError
from smellsort.version import __version__
from smellsort_site.backup import layout
from workspace.home import locked_home, migrate, refuse_newer_data
from workspace.models import Project, User

ROWS_AT_ONCE = 500

MigrationKey = tuple[str, str]


def restore_backup(path: Path) -> dict[str, Any]:
    """All or nothing. Returns the manifest."""
    manifest = layout.read_manifest(path)
    if manifest["format_version"] > layout.FORMAT_VERSION:
        raise RefusedError(f"{path} was written by Smellsort {manifest['written_by']}. This is {__version__}: upgrade.")
    migrations = [(app, name) for app, name in manifest["migrations"]]
    with locked_home():
        refuse_newer_data(migrations)
        _refuse_to_overwrite()
        apps = _create_tables(migrations)
        try:
            with zipfile.ZipFile(path) as archive:
                _load(archive, manifest, apps)
        except (zipfile.BadZipFile, zlib.error, KeyError, orjson.JSONDecodeError) as error:
            raise InputError(f"{path} is damaged ({error}). Nothing was restored.") from None
        migrate()
    return manifest


def _refuse_to_overwrite() -> None:
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._base_manager.exists() for model in (Project, User)):
        raise RefusedError(
            "This home already holds projects or accounts, and a restore never overwrites. "
            "Point SMELLSORT_HOME at a new folder, and on PostgreSQL use an empty database."
        )


def _create_tables(migrations: list[MigrationKey]) -> Apps:
    applied = MigrationExecutor(connection).loader.applied_migrations
    ours = {key for key in applied if key[0] in settings.PROJECT_APPS}
    if ours - set(migrations):
        # The empty home was set up by a later version than the backup's. Every app rests on `workspace`.
        call_command("migrate", "workspace", "zero", verbosity=0, skip_checks=True)
    executor = MigrationExecutor(connection)
    missing = [key for key in migrations if key not in executor.loader.applied_migrations]
    plan = [step for step in executor.migration_plan(missing) if not step[1]]
    executor.migrate(missing, plan)
    return executor.loader.project_state(migrations).apps


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any], apps: Apps) -> None:
    models = layout.backed_up_models(apps)
    stored: list[str] = []
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                # A first start leaves a link and a heartbeat, whose ids the backup may use too.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
                _load_table(archive, model, manifest["tables"][model._meta.label_lower])
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            for name in archive.namelist():
                if name.startswith(layout.FILES):
                    stored.append(_load_file(archive, name))
    except BaseException:
        for name in stored:
            default_storage.delete(name)
        raise


def _load_table(archive: zipfile.ZipFile, model: type[Model], table: dict[str, Any]) -> None:
    # Plain INSERTs, since `bulk_create` would stamp `auto_now_add` fields with the present.
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields: list[Any] = [by_name[column] for column in table["columns"]]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    with archive.open(layout.table_entry(model._meta.label_lower)) as lines, connection.cursor() as cursor:
        while batch := list(islice(lines, ROWS_AT_ONCE)):
            cursor.executemany(insert, [_prepared(fields, orjson.loads(line)) for line in batch])
    if model._base_manager.count() != table["rows"]:
        raise zipfile.BadZipFile(f"rows of {model._meta.label_lower} are missing")


def _prepared(fields: list[Any], row: list[Any]) -> list[Any]:
    return [
        field.get_db_prep_save(field.to_python(value), connection) for field, value in zip(fields, row, strict=True)
    ]


def _load_file(archive: zipfile.ZipFile, entry_name: str) -> str:
    name = entry_name.removeprefix(layout.FILES)
    # Left by a restore that was killed.
    default_storage.delete(name)
    with archive.open(entry_name) as entry:
        return default_storage.save(name, File(entry))
