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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store(Path(sys.argv[1]), Path(folder) / "floor.sqlite3")
