"""Conversations with their turns, a few at a time, so that memory does not grow with the corpus."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from ingest.models import Conversation, Turn
from smellsort import chat

Loaded = tuple[Conversation, list[chat.Turn]]

_MOST_CONVERSATIONS = 200
_MOST_TURNS = 600


def in_batches(conversations: QuerySet[Conversation], *, after: int) -> Iterator[list[Loaded]]:
    """In the order of their ids. Each conversation comes with its `split`, if it has one."""
    rows = conversations.select_related("split").defer("system").order_by("pk")
    while batch := _within_limit(list(rows.filter(pk__gt=after)[:_MOST_CONVERSATIONS])):
        turns = defaultdict(list)
        for turn in Turn.objects.filter(conversation__in=batch):
            turns[turn.conversation_id].append(turn.as_chat())
        # An import may have added turns since the row was read. They wait for the next run.
        yield [(each, turns[each.pk][: each.turn_count]) for each in batch]
        after = batch[-1].pk


def _within_limit(conversations: list[Conversation]) -> list[Conversation]:
    turns = 0
    for count, conversation in enumerate(conversations, 1):
        turns += conversation.turn_count
        if turns >= _MOST_TURNS:
            return conversations[:count]
    return conversations
