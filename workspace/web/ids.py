"""Rows that a request names by their ids."""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers

from smellsort.errors import InputError


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def all_chosen(rows: Any, ids: Iterable[int], what: str) -> list[Any]:
    """The rows with these ids, in the order given. `rows` are those that the member may choose from."""
    wanted = list(dict.fromkeys(ids))
    found = rows.in_bulk(wanted)
    if missing := [pk for pk in wanted if pk not in found]:
        raise InputError(f"This project has no {what} with the id {missing[0]} that is open to you.")
    return [found[pk] for pk in wanted]


def chosen(rows: Any, pk: int | None, what: str) -> Any:
    """The row with this id, or None if the request names none."""
    return all_chosen(rows, [pk], what)[0] if pk else None
