"""What the list of conversations shows of each, without loading their text unless there is a search."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.db.models import QuerySet
from django.db.models.functions import Substr

from ingest.explore.census import Census
from ingest.explore.filters import Filters, filtered_conversations
from ingest.explore.index import Window
from ingest.explore.terms import parse_query
from ingest.models import Conversation, Session, Turn
from smellsort.course import actions
from smellsort.scripts import UNSPACED
from workspace.models import Project

PAGE_SIZE = 30
COUNT_UP_TO = 1000
_CONTEXT = 90
_WIDER = 20
_MAX_LISTS = 200


@dataclass
class Listed:
    """`passage` is the opening of the first prompt, or the text before, of and after a match in the turn `turn`."""

    conversation: Conversation
    passage: tuple[str, str, str] = ("", "", "")
    turn: int | None = None
    sessions: int = 0
    programming_languages: dict[str, None] = field(default_factory=dict)


def matches(project: Project, census: Census, filters: Filters, window: Window) -> QuerySet[Conversation]:
    """The conversations that pass, or at least as many of them as the window asks for."""
    is_rare = census.programming_languages[filters.programming_language] * 100 < census.conversations
    wanted = filters.programming_language.casefold()
    lists = [listed for listed in census.language_lists if is_rare and wanted in map(str.casefold, listed)]
    if wanted and is_rare and not lists:
        return Conversation.objects.none()
    within = partial(filtered_conversations, project, filters, language_lists=lists if len(lists) <= _MAX_LISTS else ())
    if not filters.query or filters == Filters(query=filters.query):
        return within(window=window)
    # Other filters thin the search's matches out, so a wider window is tried before all of them.
    wide = within(window=window._replace(limit=window.limit * _WIDER))
    return wide if wide.values("pk")[: window.limit].count() == window.limit else within()


def match_count(project: Project, census: Census, filters: Filters) -> tuple[int, bool]:
    """How many conversations pass, and whether that is exact. Counting all of a common word's would be slow."""
    if not (filters.is_beyond_census or filters.programming_language or census.brought_again[str(filters.source)]):
        return census.count(filters), True
    count = matches(project, census, filters, Window(COUNT_UP_TO + 1)).values("pk")[: COUNT_UP_TO + 1].count()
    return min(count, COUNT_UP_TO), count <= COUNT_UP_TO


def listed(conversations: Sequence[Conversation], query: str) -> list[Listed]:
    rows = {conversation.pk: Listed(conversation) for conversation in conversations}
    turns = Turn.objects.filter(conversation_id__in=rows)
    for pk, opening in turns.filter(number__lte=2).values_list("conversation_id", Substr("prompt", 1, 2 * _CONTEXT)):
        rows[pk].passage = (rows[pk].passage[0] or opening, "", "")
    if pattern := query_pattern(query):
        for turn in turns.iterator(100):
            pk, number = turn.conversation_id, turn.number
            found = None if rows[pk].turn else next(filter(None, map(pattern.search, searched_texts(turn))), None)
            if found:
                text, (start, end) = found.string, found.span()
                # These characters are twice as wide, and must not push the match out of its row.
                room = _CONTEXT // 3 if re.search(f"[{UNSPACED}]", text[max(0, start - _CONTEXT) : end]) else _CONTEXT
                before = ("…" if start > room else "") + text[max(0, start - room) : start]
                rows[pk].turn, rows[pk].passage = number, (before, found[0], text[end : end + _CONTEXT])
    sessions = Session.objects.filter(conversation_id__in=rows, is_current=True).order_by("pk")
    for pk, languages in sessions.values_list("conversation_id", "programming_languages"):
        rows[pk].sessions += 1
        rows[pk].programming_languages.update(dict.fromkeys(languages))
    return list(rows.values())


def searched_texts(turn: Turn) -> Iterator[str]:
    yield from (turn.prompt, turn.reply)
    yield from (action.text for action in actions(turn.as_chat()))


def query_pattern(query: str) -> re.Pattern[str] | None:
    """Where the query stands in a text. A match begins and ends with a word or with a hump of a camel-case name."""
    patterns = [
        f"(?<![a-zA-Z](?=[a-z])){term.pattern}{'' if term.is_prefix else '(?!(?<=[a-zA-Z])[a-z])'}"
        for term in parse_query(query)
    ]
    return re.compile("|".join(patterns)) if patterns else None
