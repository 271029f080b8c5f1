"""Paging by key, which stays fast however deep the page is."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.pagination import CursorPagination

from smellsort.errors import InputError


class ApiPagination(CursorPagination):
    ordering = "pk"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def decode_cursor(self, request: Any) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None:
            _key(cursor.position)
        return cursor


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    before: int | None
    after: int | None


def page_of(request: HttpRequest, rows: QuerySet[Any], *, newest_first: bool = False, size: int = 50) -> Page:
    """The page that `?after=` or `?before=` asks for, in the order of the primary key."""
    backwards = "before" in request.GET
    start = request.GET.get("before" if backwards else "after")
    descending = newest_first != backwards
    if start:
        rows = rows.filter(**{"pk__lt" if descending else "pk__gt": _key(start)})
    found = list(rows.order_by("-pk" if descending else "pk")[: size + 1])
    shown, has_more = found[:size], len(found) > size
    if not shown:
        return Page([], None, None)
    near, far = shown[0].pk if start else None, shown[-1].pk if has_more else None
    return Page(shown[::-1], far, near) if backwards else Page(shown, near, far)


def _key(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError("That page of the list does not exist. Start again from its first page.") from None
