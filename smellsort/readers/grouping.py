"""Bringing together records that may lie far apart in a file, without holding the file in memory."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")


def grouped(items: Iterable[tuple[str, T]]) -> Iterator[tuple[str, list[T]]]:
    """Each key with its items, both in the order in which they first came."""
    with closing(sqlite3.connect("")) as spool:  # An empty name gives a private temporary file.
        spool.execute("create table item(key blob, body blob)")
        rows = ((key.encode("utf-8", "surrogatepass"), pickle.dumps(item)) for key, item in items)
        spool.executemany("insert into item values(?, ?)", rows)
        spool.execute("create index by_key on item(key)")
        order = spool.execute("select key, rowid from item order by min(rowid) over (partition by key), rowid")
        for key, members in groupby(order, key=lambda row: row[0]):
            bodies = (spool.execute("select body from item where rowid = ?", row[1:]).fetchone() for row in members)
            yield key.decode("utf-8", "surrogatepass"), [pickle.loads(body) for (body,) in bodies]
