"""Queries that are compiled once, for the few that run with every label.

Django takes several times longer to build such a query than the database takes to answer it.
"""

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

Row = TypeVar("Row")


class _Slot(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(output_field=Field())
        self.place = place

    def as_sql(self, *_: object) -> tuple[str, Any]:
        return "%s", [self]


def prepared(query: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """`query` is called once, with stand-ins that it may only use as values in filters. They take numbers or text."""

    @cache
    def compiled(count: int) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        rows = query(*map(_Slot, range(count)))
        compiler = rows.all().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return rows, compiler, sql, parameters

    def run(*values: int | str) -> list[Row]:
        pattern, shared, sql, parameters = compiled(len(values))
        given = tuple(values[each.place] if isinstance(each, _Slot) else each for each in parameters)
        rows, compiler = pattern.all(), copy(shared)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, given)
        rows.query.get_compiler = lambda *_, **__: compiler  # type: ignore[method-assign]
        return list(rows)

    return run
