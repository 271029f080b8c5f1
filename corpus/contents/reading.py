"""A frozen release's records, with the chats that they label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corpus.contents.records import Record, parse_record
from corpus.models import Release
from smellsort import chat

_CONVERSATIONS_AT_ONCE = 50


class Released(NamedTuple):
    record: Record
    split: str
    conversation: chat.Conversation


def released_conversations(release: Release, positions: Sequence[int] | None = None) -> Iterator[Released]:
    """In the release's order, a few at a time."""
    positions = range(release.conversations.count()) if positions is None else positions
    rows = release.conversations.select_related("conversation").prefetch_related("conversation__turns")
    for start in range(0, len(positions), _CONVERSATIONS_AT_ONCE):
        batch = rows.filter(position__in=positions[start : start + _CONVERSATIONS_AT_ONCE]).defer("fingerprints")
        for row in batch.order_by("position"):
            record = parse_record(row.record_json)
            yield Released(record, row.split, replace(row.conversation.as_chat(), id=record["conversation_id"]))
