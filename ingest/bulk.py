"""Inserting many rows at the database's own speed. `bulk_create` takes over twice as long on chats."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models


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
