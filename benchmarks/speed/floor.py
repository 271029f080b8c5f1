"""The least that an import can do: parse and store, with no hashes, no rules for duplicates and no checkpoints."""

import sqlite3
import sys
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

import orjson


def store(corpus: Path, database: Path) -> None:
    with closing(sqlite3.connect(database)) as db, corpus.open("rb") as lines:
        db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE chats (id INTEGER PRIMARY KEY, key UNIQUE);"
            "CREATE TABLE messages (chat, number, role, content, UNIQUE (chat, number))"
        )
        records = enumerate(map(orjson.loads, lines))
        while batch := list(islice(records, 1000)):
            said = [(pk, n, m["role"], m["content"]) for pk, row in batch for n, m in enumerate(row["conversation"])]
            db.executemany("INSERT INTO chats VALUES (?, ?)", [(pk, row["conversation_hash"]) for pk, row in batch])
            db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", said)
            db.commit()


def store_logs(folder: Path, database: Path) -> None:
    """A row for each line's message."""
    with closing(sqlite3.connect(database)) as db:
        db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE messages (chat, number, content, UNIQUE (chat, number))"
        )
        for pk, log in enumerate(sorted(folder.iterdir())):
            records = map(orjson.loads, log.read_bytes().splitlines())
            said = [(pk, number, orjson.dumps(record["message"])) for number, record in enumerate(records)]
            db.executemany("INSERT INTO messages VALUES (?, ?, ?)", said)
            db.commit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        given = Path(sys.argv[1])
        (store_logs if given.is_dir() else store)(given, Path(folder) / "floor.sqlite3")
