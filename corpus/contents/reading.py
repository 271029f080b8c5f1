"""A frozen release's records, with the chats that they label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corpus.contents.records import Record, parse_record
from corpus.models import Release
from ingest.sessions.batches import turns_by_conversation
from smellsort import chat

_CONVERSATIONS_AT_ONCE = 50


class Released(NamedTuple):
    record: Record
    split: str
    conversation: chat.Conversation


def released_conversations(release: Release, positions: Sequence[int] | None = None) -> Iterator[Released]:
    """In the release's order, a few at a time."""
    positions = range(release.conversations.count()) if positions is None else positions
    rows = release.conversations.select_related("conversation").defer("fingerprints").order_by("position")
    for start in range(0, len(positions), _CONVERSATIONS_AT_ONCE):
        batch = list(rows.filter(position__in=positions[start : start + _CONVERSATIONS_AT_ONCE]))
        turns = turns_by_conversation([row.conversation_id for row in batch])
        for row in batch:
            record, conversation = parse_record(row.record_json), row.conversation.as_chat(turns[row.conversation_id])
            yield Released(record, row.split, replace(conversation, id=record["conversation_id"]))
