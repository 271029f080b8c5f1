"""Figures that are slow to take in a large project, kept on disk for all of this machine's processes.

A key holds a stamp of the data that the figure rests on, so nothing has to be invalidated when that data changes.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from pathlib import Path
from typing import TypeVar, cast

from django.conf import settings
from django.core.cache import cache

Value = TypeVar("Value")


def cached(key: object, compute: Callable[[], Value]) -> Value:
    """With the key None it is computed and not kept."""
    if key is None:
        return compute()
    name = cache_name(key)
    if (value := cache.get(name)) is None:
        keep(key, value := compute())
    return cast(Value, value)


def keep(key: object, value: object) -> None:
    # On a full disk the figure can still be shown.
    with suppress(OSError):
        cache.set(cache_name(key), value)


def cache_name(key: object) -> str:
    return hashlib.sha256(repr((_source_stamp(), key)).encode()).hexdigest()


@once
def _source_stamp() -> float:
    """What an earlier version of the code kept may have another shape."""
    root = Path(__file__).resolve().parents[1]
    packages = ("smellsort", *settings.PROJECT_APPS)
    return max(file.stat().st_mtime for name in packages for file in (root / name).rglob("*.py"))
