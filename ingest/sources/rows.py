"""Writing conversations and their turns as rows, in bulk."""

import re
from collections.abc import Iterable, Mapping, Sequence

import orjson
from django.db import connection

from ingest.bulk import insert_rows, listed
from ingest.models import Conversation, Turn
from smellsort import chat
from smellsort.readings import opening_hash

# A conversation with the hash of its text, which is worked out before the transaction begins.
Hashed = tuple[chat.Conversation, str]

_VARIANT = re.compile(r"(.+)~[0-9a-f]{8}")
_CONVERSATION_COLUMNS = (
    *("project_id", "source_id", "key", "original_key", "model", "language", "system"),
    *("opens_with_reply", "started_at", "turn_count", "text_hash", "opening_hash", "metadata", "source_turns"),
)
_TURN_COLUMNS = ("conversation_id", "number", "prompt", "reply", "steps", "added_by_id")


def original_key(key: str) -> str | None:
    variant = _VARIANT.fullmatch(key) if "~" in key else None
    return variant[1] if variant else None


def insert_conversations(project_id: int, source_id: int, batch: Sequence[Hashed]) -> dict[str, int]:
    """Stores them without their turns, and returns their primary keys by id."""
    rows = [
        (
            *(project_id, source_id, one.id, original_key(one.id), one.model, one.language, one.system),
            *(one.opens_with_reply, connection.ops.adapt_datetimefield_value(one.started_at), len(one.turns)),
            *(digest, opening_hash(one), _json(one.metadata), _json(one.source_turns)),
        )
        for one, digest in batch
    ]
    insert_rows(Conversation, _CONVERSATION_COLUMNS, rows)
    stored = Conversation.objects.latest_readings().filter(project_id=project_id)
    return dict(stored.filter(key__in=listed([one.id for one, _ in batch])).values_list("key", "pk"))


def insert_turns(turns: Iterable[tuple[int, chat.Turn, int | None]]) -> None:
    """Each turn comes with its conversation's primary key, and that of the later source that added it."""
    rows = [(pk, turn.number, turn.prompt, turn.reply, _steps(turn), added_by) for pk, turn, added_by in turns]
    insert_rows(Turn, _TURN_COLUMNS, rows)


def _json(values: Mapping[str, object]) -> str:
    return orjson.dumps(dict(values)).decode() if values else "{}"


def _steps(turn: chat.Turn) -> str:
    return orjson.dumps([step.as_json() for step in turn.steps]).decode() if turn.steps else "[]"
