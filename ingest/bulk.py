"""Inserting many rows at the database's own speed. `bulk_create` takes over twice as long on chats."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL


def listed(values: Collection[str]) -> RawSQL:
    """The right side of an `__in` lookup, without the ORM's work on each value."""
    return RawSQL(", ".join(["%s"] * len(values)) or "NULL", list(values))


@contextmanager
def syncing_later() -> Iterator[None]:
    """For writes that a job can repeat: SQLite waits for the disk at the next ordinary commit, not at each of these.

    A power cut can then lose the last batches, but only together with their checkpoint.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA synchronous").fetchone()[0]
        cursor.execute(f"PRAGMA synchronous = {min(usual, 1)}")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA synchronous = {usual}")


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
