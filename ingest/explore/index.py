"""A project's full-text index: FTS5 on SQLite, a `tsvector` with GIN on PostgreSQL.

It lives in tables of its own, outside migrations and backups, because it can be rebuilt. A table for each project
lets deletion and withdrawal drop every word at once, which SQLite cannot do by row in an index that holds no text.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from ingest.explore.terms import MAX_WORD_CHARACTERS, Term, indexable, words
from workspace.models import Project

_VERSION_BITS = 20
_MAX_VECTOR_BYTES = 800_000
# Each short transaction adds a segment. By default every four are merged, which writes each word many times over.
_FTS_SETTINGS = {"automerge": 16, "crisismerge": 32, "pgsz": 16_000}


class Window(NamedTuple):
    """The first `limit` matches beyond a conversation, which spares a page the rest of a common word's matches."""

    limit: int
    start: int | None = None
    is_descending: bool = False


class Document(NamedTuple):
    conversation_id: int
    turn_count: int
    content: str


class _Index:
    """`table` has a row for each indexed conversation, with the number of turns that it had then."""

    def __init__(self, project: Project) -> None:
        # With the time, a project that gets a deleted one's id never meets that one's words.
        self.table = f"search_{project.pk}_{project.created_at:%Y%m%d%H%M%S%f}"

    def indexed_turns(self) -> int:
        return _run(f"SELECT coalesce(sum(turn_count), 0) FROM {self.table}")[0][0] if self.exists() else 0

    def lacking(self) -> RawSQL:
        """A condition on conversations: the index does not have all of their turns."""
        same = "conversation_id = ingest_conversation.id AND turn_count = ingest_conversation.turn_count"
        return RawSQL(f"NOT EXISTS (SELECT 1 FROM {self.table} WHERE {same})", [], output_field=BooleanField())

    def forget(self, conversation_id: int) -> None:
        """On SQLite its words stay until the next rebuild, but they lead to no listed conversation."""
        if self.exists():
            _run(f"DELETE FROM {self.table} WHERE conversation_id = %s", [conversation_id])

    def exists(self) -> bool:
        return self.table in connection.introspection.table_names()


class SqliteIndex(_Index):
    checks_phrases = True

    def open(self) -> None:
        if self.exists():
            return
        _run(f"CREATE TABLE {self.table} (conversation_id integer PRIMARY KEY, turn_count integer)")
        words, options = f"{self.table}_text", "content='', columnsize=0, tokenize='unicode61 remove_diacritics 0'"
        _run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {words} USING fts5(body, {options})")
        for setting in _FTS_SETTINGS.items():
            _run(f"INSERT INTO {words} ({words}, rank) VALUES (%s, %s)", setting)

    def drop(self) -> None:
        _run(f"DROP TABLE IF EXISTS {self.table}_text")
        _run(f"DROP TABLE IF EXISTS {self.table}")

    def content(self, text: str) -> str:
        return indexable(text)

    def add(self, documents: Sequence[Document]) -> None:
        # A conversation that has grown gets a second entry. Its first holds nothing that the second lacks.
        entries = [(pk << _VERSION_BITS | turns % (1 << _VERSION_BITS), content) for pk, turns, content in documents]
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {self.table}_text (rowid, body) VALUES (%s, %s)", entries)
            cursor.executemany(f"REPLACE INTO {self.table} VALUES (%s, %s)", [document[:2] for document in documents])

    def matching(self, terms: Sequence[Term], window: Window | None) -> Q:
        query = " ".join(f'"{" ".join(term.words)}"{"*" * term.is_prefix}' for term in terms)
        sql = f"SELECT rowid >> {_VERSION_BITS} FROM {self.table}_text WHERE {self.table}_text MATCH %s"
        if window:
            if window.start is not None:
                edge = max(0, min(window.start + (not window.is_descending), 1 << 42)) << _VERSION_BITS
                sql += f" AND rowid {'<' if window.is_descending else '>='} {edge}"
            sql = f"{sql} ORDER BY rowid {'DESC' * window.is_descending} LIMIT {window.limit}"
            sql = sql.replace("SELECT", "SELECT DISTINCT", 1)
        return Q(pk__in=RawSQL(sql, [query]))


class PostgresIndex(_Index):
    # A tsvector's positions end at 16,383, well within a long chat, so it holds words only.
    checks_phrases = False

    def open(self) -> None:
        _run("SELECT pg_advisory_xact_lock(hashtext(%s))", [self.table])
        if not self.exists():
            _run(f"CREATE TABLE {self.table} (conversation_id bigint PRIMARY KEY, turn_count integer, words tsvector)")
            _run(f"CREATE INDEX ON {self.table} USING gin (words)")

    def drop(self) -> None:
        _run("SELECT pg_advisory_xact_lock(hashtext(%s))", [self.table])
        _run(f"DROP TABLE IF EXISTS {self.table}")

    def content(self, text: str) -> str:
        distinct = dict.fromkeys(word[:MAX_WORD_CHARACTERS] for word in words(indexable(text)))
        return " ".join(distinct).encode()[:_MAX_VECTOR_BYTES].decode(errors="ignore")

    def add(self, documents: Sequence[Document]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {self.table} VALUES (%s, %s, %s::tsvector) ON CONFLICT (conversation_id) "
                "DO UPDATE SET turn_count = excluded.turn_count, words = excluded.words",
                documents,
            )

    def matching(self, terms: Sequence[Term], window: Window | None) -> Q:
        parts = (" & ".join(w[:MAX_WORD_CHARACTERS] for w in term.words) + ":*" * term.is_prefix for term in terms)
        sql = f"SELECT conversation_id FROM {self.table} WHERE words @@ %s::tsquery"
        return Q(pk__in=RawSQL(sql, [" & ".join(parts)]))  # Its planner stops early by itself, with no window.


def index_of(project: Project) -> SqliteIndex | PostgresIndex:
    return PostgresIndex(project) if connection.vendor == "postgresql" else SqliteIndex(project)


def _run(sql: str, parameters: Sequence[str | int] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []
