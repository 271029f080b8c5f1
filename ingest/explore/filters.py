"""Narrowing conversations or coding sessions by search, source, model, languages, turns, steps and metadata."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.db.models.lookups import In

from ingest.explore.index import Window, index_of
from ingest.explore.metadata import MetadataValue
from ingest.explore.terms import parse_query
from ingest.models import Conversation, Session, StepFact, Turn
from ingest.withdrawn import sessions_extended_by, withdrawn_sources
from smellsort.errors import InputError
from workspace.models import Project

HAS = ("edit", "failure", "rejection")


@dataclass(frozen=True)
class Filters:
    """`source` is a source's id. The turns counted are a conversation's or a session's, whichever is filtered."""

    query: str = ""
    source: int | None = None
    model: str = ""
    language: str = ""
    programming_language: str = ""
    min_turns: int | None = None
    max_turns: int | None = None
    simulated: bool = False
    tool: str = ""  # An agent, such as `codex`, or one of its tools, such as `Bash`.
    file: str = ""  # Any part of the path of a file that was read or edited.
    has_edit: bool = False
    has_failure: bool = False
    has_rejection: bool = False
    where: Sequence[str] = ()  # Metadata, as `NAME=VALUE`. Of several values for one name, any will do.
    within: Collection[int] | None = None  # The primary keys of the only conversations that may pass.

    @property
    def metadata(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for name, sign, value in (pair.partition("=") for pair in self.where):
            if not sign:
                raise InputError(f"Write a filter on metadata as NAME=VALUE, and not as “{name[:80]}”.")
            wanted.setdefault(name.strip(), []).append(value.strip())
        return wanted

    @property
    def is_beyond_census(self) -> bool:
        """Whether it asks something of a conversation that the census does not count by."""
        return self.needs_index or bool(self.where) or self.within is not None

    @property
    def step_facts(self) -> list[Q]:
        wanted = [Q(kind=StepFact.Kind.HAS, value=name) for name in HAS if getattr(self, f"has_{name}")]
        if self.tool:
            wanted.append(Q(kind=StepFact.Kind.TOOL, value=self.tool))
        if self.file:
            wanted.append(Q(kind=StepFact.Kind.FILE, value__icontains=self.file.replace("\\", "/")))
        return wanted

    @property
    def needs_index(self) -> bool:
        return bool(self.query or self.step_facts)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Filters":
        return cls(**{field.name: values[field.name] for field in fields(cls) if _is_set(values.get(field.name))})

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if _is_set(value) and name != "within"}


def _is_set(value: object) -> bool:
    return value is not None and value is not False and value not in ("", [], ())


def filtered_conversations(
    project: Project, filters: Filters, *, window: Window | None = None, language_lists: Sequence[list[str]] = ()
) -> QuerySet[Conversation]:
    """With a `window`, some of the search's matches may be left out.

    `language_lists` are the sessions' lists that hold a rare programming language, by which the index finds them.
    """
    found = _by_conversation(project, filters, window).filter(_turn_range(filters))
    if not filters.programming_language:
        return found
    sessions = Session.objects.filter(_uses(filters.programming_language), is_current=True)
    if language_lists:
        current = Session.objects.filter(project=project, is_current=True).values("conversation_id")
        first, *others = (current.filter(programming_languages=listed) for listed in language_lists)
        return found.filter(pk__in=first.union(*others, all=True))
    return found.filter(Exists(sessions.filter(conversation=OuterRef("pk"))))


def filtered_sessions(project: Project, filters: Filters) -> QuerySet[Session]:
    """Coding sessions of the present split that have lost no turn to a withdrawal. A search picks whole conversations,
    as do the filters on steps.

    Simulated chats say nothing about real use, so they are left out unless they or their source are asked for.
    """
    sessions = project.sessions.filter(_turn_range(filters), is_current=True)
    unwanted = Q(withdrawn_at__isnull=False)
    if filters.source is None and not filters.simulated:
        unwanted |= Q(is_simulated=True)
    if left_out := list(project.sources.filter(unwanted).values_list("pk", flat=True)):
        sessions = sessions.exclude(conversation__source__in=left_out)
        sessions = sessions.exclude(pk__in=sessions_extended_by(withdrawn_sources(project.pk)))
    if filters.is_beyond_census or filters.source is not None or filters.model or filters.language or filters.simulated:
        sessions = sessions.filter(conversation__in=_by_conversation(project, filters, None))
    return sessions.filter(_uses(filters.programming_language)) if filters.programming_language else sessions


def _by_conversation(project: Project, filters: Filters, window: Window | None) -> QuerySet[Conversation]:
    exact = {name: value for name, value in filters.as_json().items() if name in ("model", "language")}
    found = Conversation.objects.latest_readings().filter(project=project, **exact)
    if filters.source is not None:
        found = found.brought_by(filters.source)
    for fact in filters.step_facts:
        found = found.filter(pk__in=StepFact.objects.filter(fact, project=project).values("conversation"))
    for name, values in filters.metadata.items():
        found = found.filter(In(MetadataValue(name), values))
    if filters.within is not None:
        # Whole numbers are safe to write out, and SQLite takes only so many parameters.
        found = found.filter(pk__in=RawSQL(", ".join(f"{pk:d}" for pk in filters.within) or "NULL", []))
    if filters.simulated:
        found = found.filter(source__is_simulated=True)
    terms = parse_query(filters.query)
    if not terms:
        return found
    index = index_of(project)
    indexed = [term for term in terms if term.words]
    scanned = [term for term in terms if not term.words or (len(term.words) > 1 and not index.checks_phrases)]
    if indexed:
        found = found.filter(index.matching(indexed, None if scanned else window)) if index.exists() else found.none()
    for term in scanned:
        lookup, text = ("regex", term.pattern) if term.words else ("contains", term.typed)
        holds = Q(*((f"{name}__{lookup}", text) for name in ("prompt", "reply", "steps_text")), _connector=Q.OR)
        turns = Turn.objects.alias(steps_text=Cast("steps", TextField()))
        found = found.filter(Exists(turns.filter(holds, conversation=OuterRef("pk"))))
    return found


def _turn_range(filters: Filters) -> Q:
    bounds = {"turn_count__gte": filters.min_turns, "turn_count__lte": filters.max_turns}
    return Q(**{lookup: bound for lookup, bound in bounds.items() if bound is not None})


def _uses(language: str) -> Q:
    # SQLite cannot ask whether a JSON list holds an item, but both databases can search the list's text.
    return Q(programming_languages__icontains=json.dumps(language))
