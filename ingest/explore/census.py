"""The counts behind the filters and the funnel, taken in a few passes over a project."""

import time
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, F, Max, Q, QuerySet, Sum

from ingest.explore.filters import Filters
from ingest.explore.index import index_of
from ingest.explore.metadata import commonest_values, metadata_names
from ingest.models import Arrival, Conversation, Split, StepFact
from workspace.caching import cache_name, cached, keep
from workspace.models import Job, Project

KEEP_FROM_CONVERSATIONS = 20_000
# While one of these jobs runs, a kept count may be this old.
KEEP_SECONDS = 60
_CHANGING = ("ingest.", "simulation.", "site.")


class Cell(NamedTuple):
    source: int
    model: str
    language: str
    turns: int
    conversations: int


@dataclass(frozen=True)
class Census:
    key: object  # Changes whenever a kept count may be out of date.
    cells: list[Cell]
    withdrawn_sources: set[int]
    simulated_sources: set[int]
    indexed_turns: int
    split: int
    coding: int
    sessions: int
    multi_turn_sessions: int
    simulated_multi_turn_sessions: int
    programming_languages: Counter[str]
    language_lists: list[list[str]]  # The different lists that sessions have.
    tools: Counter[str]
    metadata: dict[str, Counter[str]]  # By name, the commonest values.
    brought_again: Counter[str]  # By source, the conversations that an earlier source brought first.

    def count(self, filters: Filters) -> int:
        """The conversations that pass, leaving aside the search, the steps and the programming language."""
        most = filters.max_turns
        return sum(
            cell.conversations
            for cell in self.cells
            if filters.source in (None, cell.source)
            and (not filters.simulated or cell.source in self.simulated_sources)
            and filters.model in ("", cell.model)
            and filters.language in ("", cell.language)
            and (filters.min_turns or 0) <= cell.turns
            and (most is None or cell.turns <= most)
        )

    def tally(self, field: str) -> Counter[str]:
        counts = Counter(self.brought_again if field == "source" else ())
        for cell in self.cells:
            counts[str(getattr(cell, field))] += cell.conversations
        return counts

    @property
    def conversations(self) -> int:
        return sum(cell.conversations for cell in self.cells)

    @property
    def withdrawn_conversations(self) -> int:
        return sum(cell.conversations for cell in self.cells if cell.source in self.withdrawn_sources)

    @property
    def share_indexed(self) -> float:
        turns = sum(cell.turns * cell.conversations for cell in self.cells if cell.source not in self.withdrawn_sources)
        return min(1.0, self.indexed_turns / turns) if turns else 1.0


def census_of(project: Project, *, fresh: bool = False) -> Census:
    key = chats_stamp(project)
    census = None if fresh else cache.get(cache_name(key))
    if census is None:
        census = _take(project, key)
        if census.conversations >= KEEP_FROM_CONVERSATIONS:
            keep(key, census)
    return census


def kept_count(census: Census, name: str, rows: QuerySet[Any]) -> int:
    """A count that only one page needs, kept on the same terms as the census."""
    return cached((census.key, name) if census.conversations >= KEEP_FROM_CONVERSATIONS else None, rows.count)


def changes_chats(kind: str) -> bool:
    return kind.startswith(_CHANGING)


def chats_stamp(project: Project) -> object:
    """It changes with the project's chats and sessions, which only jobs, reviews and the proxy write."""
    kinds = Q(*(("kind__startswith", prefix) for prefix in _CHANGING), _connector=Q.OR)
    jobs = project.jobs.filter(kinds, parent=None).aggregate(
        ended=Max("finished_at"), running=Count("pk", filter=Q(state=Job.State.RUNNING))
    )
    reviews = Split.objects.filter(project=project, needs_review__in=[False]).aggregate(Sum("revision"))
    sources = list(project.sources.order_by("pk").values_list("pk", "name", "withdrawn_at", "imported"))
    minute = time.time() // KEEP_SECONDS if jobs["running"] else None
    return "census", project.pk, project.created_at, jobs, reviews, sources, minute


def _take(project: Project, key: object) -> Census:
    states = list(project.sources.values_list("pk", "withdrawn_at", "is_simulated"))
    sources = [pk for pk, _, _ in states]
    withdrawn = {pk for pk, withdrawn_at, _ in states if withdrawn_at}
    simulated = {pk for pk, _, is_simulated in states if is_simulated}
    # By source and not by project, so that the database reads nothing but the index made for this.
    cells = _cells(Conversation.objects.filter(source__in=sources))
    cells -= _cells(Conversation.objects.filter(pk__in=_earlier_readings(), source__in=sources))
    again = Arrival.objects.filter(source__in=sources, conversation__replaced_by=None)
    again = again.exclude(conversation__source=F("source"))
    tools = StepFact.objects.filter(project=project, kind=StepFact.Kind.TOOL)
    sessions, splits = project.sessions.filter(is_current=True), Split.objects.filter(project=project)
    if withdrawn:
        sessions = sessions.exclude(conversation__source__in=withdrawn)
        splits = splits.exclude(conversation__source__in=withdrawn)
    kinds = list(sessions.values_list("programming_languages", "turn_count").annotate(n=Count("*")))
    languages: Counter[str] = Counter()
    for listed, _, count in kinds:
        languages.update(dict.fromkeys(listed, count))
    return Census(
        key=key,
        cells=[Cell._make((*facets, count)) for facets, count in cells.items()],
        withdrawn_sources=withdrawn,
        simulated_sources=simulated,
        indexed_turns=index_of(project).indexed_turns(),
        split=splits.count(),
        coding=sessions.values("conversation").distinct().count(),
        sessions=sum(count for _, _, count in kinds),
        multi_turn_sessions=sum(count for _, turns, count in kinds if turns > 1),
        simulated_multi_turn_sessions=sessions.filter(turn_count__gt=1, conversation__source__in=simulated).count(),
        programming_languages=languages,
        language_lists=list(map(list, {tuple(listed) for listed, _, _ in kinds})),
        tools=Counter(dict(tools.values_list("value").annotate(n=Count("*")))),
        metadata={name: values for name in metadata_names(project) if (values := commonest_values(project, name))},
        brought_again=Counter({str(pk): count for pk, count in again.values_list("source").annotate(n=Count("*"))}),
    )


def _cells(conversations: QuerySet[Conversation]) -> Counter[tuple[Any, ...]]:
    rows = conversations.values_list("source", "model", "language", "turn_count").annotate(n=Count("*"))
    return Counter({row[:-1]: row[-1] for row in rows})


def _earlier_readings() -> QuerySet[Conversation]:
    return Conversation.objects.filter(replaced_by__isnull=False)
