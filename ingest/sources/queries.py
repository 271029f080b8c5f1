from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from ingest.models import Conversation, Session, SkippedInput, Source, Turn
from smellsort.readers import FORMATS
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


def sessions_extended_by(sources: Iterable[Source]) -> list[int]:
    """The ids of the sessions with a turn that one of these sources added to an earlier conversation."""
    turns = Turn.objects.filter(added_by__in=sources)
    added = set(turns.values_list("conversation", "number"))
    if not added:
        return []
    sessions = Session.objects.filter(conversation__in=turns.values("conversation"))
    rows = sessions.values_list("pk", "conversation", "turn_numbers")
    return [pk for pk, chat, numbers in rows if any((chat, number) in added for number in numbers)]


def session_is_erased(project_id: int) -> Q:
    """For rows with a `session`: a withdrawal has taken some of its text, so a rater would find it clean unread."""
    withdrawn = Source.objects.filter(project=project_id, withdrawn_at__isnull=False)
    return Q(session__conversation__source__in=withdrawn) | Q(session__in=sessions_extended_by(withdrawn))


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
