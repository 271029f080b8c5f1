"""Conversations with their turns, a few at a time, so that memory does not grow with the corpus."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import QuerySet

from ingest.models import Conversation, Turn
from smellsort import chat

Loaded = tuple[Conversation, list[chat.Turn]]

_MOST_CONVERSATIONS = 200
_MOST_TURNS = 600


def in_batches(conversations: QuerySet[Conversation], *, after: int) -> Iterator[list[Loaded]]:
    """In the order of their ids. Each comes with what splitting needs, and its `split` if it has one."""
    rows = (
        conversations.select_related("split").only("project", "key", "turn_count", "language", "split").order_by("pk")
    )
    while batch := _within_limit(list(rows.filter(pk__gt=after)[:_MOST_CONVERSATIONS])):
        turns = turns_by_conversation([each.pk for each in batch])
        # An import may have added turns since the row was read. They wait for the next run.
        yield [(each, turns[each.pk][: each.turn_count]) for each in batch]
        after = batch[-1].pk


def turns_by_conversation(ids: Collection[int]) -> defaultdict[int, list[chat.Turn]]:
    turns = defaultdict(list)
    rows = Turn.objects.filter(conversation__in=ids).order_by("conversation", "number")
    for pk, number, prompt, reply, steps in rows.values_list("conversation", "number", "prompt", "reply", "steps"):
        turns[pk].append(chat.Turn(number, prompt, reply, tuple(map(chat.Step.from_json, steps))))
    return turns


def _within_limit(conversations: list[Conversation]) -> list[Conversation]:
    turns = 0
    for count, conversation in enumerate(conversations, 1):
        turns += conversation.turn_count
        if turns >= _MOST_TURNS:
            return conversations[:count]
    return conversations
