"""Figures that are slow to take in a large project, kept on disk for all of this machine's processes.

A key holds a stamp of the data that the figure rests on, so nothing has to be invalidated when that data changes.
"""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.filebased import FileBasedCache

Value = TypeVar("Value")


class FileCache(FileBasedCache):
    def _write_content(self, file: IO[bytes], timeout: Any, value: object) -> None:
        """Not compressed, since that would take half as long as reading a round's answers anew."""
        file.write(pickle.dumps(self.get_backend_timeout(timeout)))
        file.write(zlib.compress(pickle.dumps(value, self.pickle_protocol), level=0))


def cached(key: object, compute: Callable[[], Value], *, slot: object = None) -> Value:
    """With the key None it is computed and not kept. Of the values that share a `slot`, only the latest is kept."""
    if key is None:
        return compute()
    name = cache_name(key)
    kept_for, value = cache.get(cache_name(slot or key), (None, None))
    if kept_for != name:
        keep(slot or key, (name, value := compute()))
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
