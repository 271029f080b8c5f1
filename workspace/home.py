"""Sets the data folder and the database up for a command that needs them."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from smellsort.errors import RefusedError
from smellsort.files import create_private_folder
from smellsort.version import __version__

MIGRATION_LOCK_KEY = 0x5E11_5027


def prepare_home() -> None:
    with locked_home():
        loader = MigrationLoader(connection)
        refuse_newer_data(loader.applied_migrations)
        if set(loader.graph.nodes) - set(loader.applied_migrations):
            if loader.applied_migrations and connection.vendor == "sqlite":
                _copy_sqlite()
            migrate()


@contextmanager
def locked_home() -> Iterator[None]:
    """Creates the data folder, and lets one process at a time change the tables."""
    create_private_folder(settings.HOME)
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migration.lock"):
            yield
        return
    # Workers on other machines share the database and not the folder.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_KEY])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK_KEY])


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def refuse_newer_data(migrations: Iterable[tuple[str, str]]) -> None:
    unknown = sorted(set(migrations) - set(MigrationLoader(None).disk_migrations))
    if unknown:
        raise RefusedError(
            f"This data was written by a newer Smellsort than {__version__}: it has the migration "
            f"{'.'.join(unknown[0])}. Upgrade Smellsort to open it. Nothing was changed."
        )


def _copy_sqlite() -> None:
    folder = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    target = folder / f"before-migration-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)
