"""Inserting many rows at the database's own speed. `bulk_create` takes over twice as long on chats."""

import sqlite3
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

# Ids are random, so each batch touches index pages all over, which a 64 MB cache keeps. The log may reach 32 MB.
_BULK_PRAGMAS = {"synchronous": 1, "cache_size": -64_000, "wal_autocheckpoint": 8000}
_CHECKPOINT_SECONDS = 0.01


def listed(values: Collection[str]) -> RawSQL:
    """The right side of an `__in` lookup, without the ORM's work on each value."""
    return RawSQL(", ".join(["%s"] * len(values)) or "NULL", list(values))


@contextmanager
def writing_in_bulk() -> Iterator[None]:
    """For writes that a job can repeat: SQLite waits for the disk at the next ordinary commit, not at each of these.

    A power cut can then lose the last batches, but only together with their checkpoint.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in _BULK_PRAGMAS}
    _set_pragmas(_BULK_PRAGMAS | {"synchronous": min(usual["synchronous"], _BULK_PRAGMAS["synchronous"])})
    stop = threading.Event()
    checkpointer = threading.Thread(target=_checkpoint_until, args=[stop, connection.settings_dict["NAME"]])
    checkpointer.start()
    try:
        yield
    finally:
        stop.set()
        checkpointer.join()
        _set_pragmas(usual)


def _checkpoint_until(stop: threading.Event, database: str) -> None:
    """Moves the log into the database while the job parses. If this fails, the job's commits do it and say why."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as helper:
        while not stop.wait(_CHECKPOINT_SECONDS):
            helper.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _set_pragmas(values: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, value in values.items():
            cursor.execute(f"PRAGMA {name} = {value}")


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """The values must be ready for the database. Other columns get their fields' defaults."""
    others = [field for field in model._meta.concrete_fields if field.column not in (*columns, "id") and not field.null]
    if others:
        defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
        rows = [row + defaults for row in rows]
    names = [connection.ops.quote_name(str(name)) for name in (*columns, *(field.column for field in others))]
    target = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", rows)


def upsert_rows(
    model: type[models.Model], rows: Sequence[Mapping[str, Any]], *, unique: Sequence[str], update: Sequence[str]
) -> None:
    """Where a row has the `unique` columns of a stored one, that takes its `update` columns. Give every column."""
    if not rows:
        return
    quote = connection.ops.quote_name
    values = f"({', '.join(map(quote, rows[0]))}) VALUES ({', '.join(['%s'] * len(rows[0]))})"
    changes = ", ".join(f"{name} = excluded.{name}" for name in map(quote, update))
    conflict = f"ON CONFLICT ({', '.join(map(quote, unique))}) DO {f'UPDATE SET {changes}' if update else 'NOTHING'}"
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} {values} {conflict}", [(*row.values(),) for row in rows]
        )
