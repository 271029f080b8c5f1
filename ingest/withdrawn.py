"""What the withdrawal of a source has erased."""

from collections.abc import Iterable

from django.db.models import Q

from ingest.models import Session, Source, Turn


def withdrawn_sources(project_id: int) -> list[int]:
    return list(Source.objects.filter(project=project_id, withdrawn_at__isnull=False).values_list("pk", flat=True))


def sessions_extended_by(sources: Iterable[Source | int]) -> list[int]:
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
    withdrawn = withdrawn_sources(project_id)
    return Q(session__conversation__source__in=withdrawn) | Q(session__in=sessions_extended_by(withdrawn))
