from pathlib import PureWindowsPath
from typing import Any

from django.db.models import Q, QuerySet

from ingest.models import Conversation, SkippedInput, Source, Turn
from smellsort.errors import InputError
from smellsort.readers import FORMATS
from smellsort.readers.records import LEFT_OUT
from smellsort.tables import csv_bytes
from workspace.models import Job, Project


def sources(project: Project) -> QuerySet[Source]:
    return project.sources.select_related("job").defer("job__checkpoint", "job__params")


def skips_of(source: Source) -> QuerySet[SkippedInput]:
    return source.skips.filter(job=source.job_id)


def conversations_touched(source: Source) -> QuerySet[Conversation]:
    """Its own conversations, and those of earlier sources to which it added turns."""
    return Conversation.objects.filter(Q(source=source) | Q(pk__in=source.added_turns.values("conversation_id")))


def turns_from(source: Source) -> QuerySet[Turn]:
    return Turn.objects.filter(Q(conversation__in=source.conversations.all()) | Q(added_by=source))


def sources_behind(conversations: QuerySet[Any]) -> QuerySet[Source]:
    """Those whose text these conversations hold, with the later exports that added turns."""
    own = Conversation.objects.filter(pk__in=conversations).values("source")
    added = Turn.objects.filter(conversation__in=conversations, added_by__isnull=False).values("added_by")
    return Source.objects.filter(Q(pk__in=own) | Q(pk__in=added))


def jobs_of(source: Source) -> QuerySet[Job]:
    """Its imports, deletions and withdrawals."""
    return source.project.jobs.filter(parent=None, params__source=source.pk).order_by("pk")


def active_job(source: Source) -> Job | None:
    return jobs_of(source).filter(state__in=Job.ACTIVE).last()


def format_titles(source: Source) -> str:
    return ", ".join(FORMATS[name].title if name in FORMATS else name for name in source.format.split(","))


def skip_report(source: Source) -> bytes:
    columns = ("file", "where", "reason")
    return csv_bytes(columns, skips_of(source).values_list(*columns).iterator())


def left_out_of(source: Source) -> list[tuple[str, int]]:
    return [(label, source.left_out[kind]) for kind, label in LEFT_OUT.items() if kind in source.left_out]


def source_named(project: Project, name: str) -> Source:
    """By its name, its file's name or its number."""
    every = list(project.sources.order_by("pk"))
    found = [source for source in every if source.name == name]
    found = found or [source for source in every if name in (str(source.pk), PureWindowsPath(source.name).name)]
    if len(found) != 1:
        known = ", ".join(f"{source.pk} (“{source}”)" for source in (found or every)[:20])
        raise InputError(f"{'Several sources are' if found else 'No source is'} named “{name}”. Give one of: {known}.")
    return found[0]
