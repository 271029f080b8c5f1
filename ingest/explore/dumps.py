"""JSON Lines of a project's conversations and sessions, in the order of their ids whatever the database."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Collate

from ingest.models import Conversation, Turn
from smellsort import chat
from smellsort.readers.formats.openai import as_record
from workspace.models import Project

_BATCH = 200


def conversation_lines(project: Project) -> Iterator[bytes]:
    for ids in _in_key_order(project.conversations.latest_readings().filter(source__withdrawn_at=None)):
        turns = defaultdict(list)
        rows = Turn.objects.filter(conversation_id__in=ids).annotate(steps_json=Cast("steps", TextField()))
        for pk, number, prompt, reply, steps in rows.values_list(
            "conversation_id", "number", "prompt", "reply", "steps_json"
        ):
            parsed = () if steps == "[]" else tuple(map(chat.Step.from_json, orjson.loads(steps)))
            turns[pk].append(chat.Turn(number, prompt, reply, parsed))
        fields = ("pk", "key", "model", "system", "language", "started_at", "opens_with_reply", "metadata")
        heads = Conversation.objects.filter(pk__in=ids).values_list(*fields)
        chats = {pk: chat.Conversation(key, tuple(turns[pk]), *rest) for pk, key, *rest in heads}
        yield b"".join(json_line(as_record(chats[pk])) for pk in ids if pk in chats)


def session_lines(project: Project) -> Iterator[bytes]:
    sessions = project.sessions.filter(is_current=True)
    for ids in _in_key_order(sessions):
        rows = sessions.model.objects.filter(pk__in=ids)
        records = {
            pk: {"id": key, "conversation_id": conversation, "turns": turns, "programming_languages": languages}
            for pk, key, conversation, turns, languages in rows.values_list(
                "pk", "key", "conversation__key", "turn_numbers", "programming_languages"
            )
        }
        yield b"".join(json_line(records[pk]) for pk in ids if pk in records)


def _in_key_order(rows: QuerySet[Any]) -> Iterator[list[int]]:
    order = Collate("key", "C") if connection.vendor == "postgresql" else "key"
    ids = array("q", rows.order_by(order).values_list("pk", flat=True).iterator(10_000))
    for start in range(0, len(ids), _BATCH):
        yield ids[start : start + _BATCH].tolist()


def json_line(record: dict[str, Any]) -> bytes:
    line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    if not line.isascii():  # Some readers of lines take these three for line ends.
        for character in "\x85\u2028\u2029":
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line
