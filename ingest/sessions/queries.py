from dataclasses import dataclass

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Substr

from ingest.explore.census import census_of, kept_count
from ingest.models import Conversation, Session, Split, Turn
from ingest.withdrawn import withdrawn_sources
from smellsort.disentangle import UNSURE_BELOW
from workspace.jobs.queries import project_jobs
from workspace.models import Job, Project

LOCAL_JOB, MODEL_JOB = "ingest.split", "ingest.split_with_model"
# An import can extend a conversation, and deleting that source shortens it again.
_OUT_OF_DATE = Q(split=None) | Q(split__turn_count__lt=F("turn_count")) | Q(split__turn_count__gt=F("turn_count"))


@dataclass(frozen=True)
class SplitCounts:
    conversations: int
    waiting: int
    sessions: int
    multi_turn: int
    unsure: int
    reviewed: int


def readable_conversations(project: Project) -> QuerySet[Conversation]:
    return project.conversations.latest_readings().filter(source__withdrawn_at=None)


def current_sessions(project: Project) -> QuerySet[Session]:
    return project.sessions.filter(is_current=True, conversation__source__withdrawn_at=None)


def redone_methods(*, again: bool, whole: bool) -> list[str]:
    """A person's split is never among them."""
    if whole:
        return [Split.Method.LOCAL, Split.Method.LLM]
    return [Split.Method.LOCAL, Split.Method.WHOLE] if again else []


def awaiting_split(project: Project, *, again: bool = False, whole: bool = False) -> QuerySet[Conversation]:
    """New and extended conversations, and those whose split is to be redone. Simulated ones stay whole."""
    wanted = _OUT_OF_DATE | Q(split__method__in=redone_methods(again=again, whole=whole))
    return readable_conversations(project).filter(wanted, source__is_simulated=False)


def awaiting_model(project: Project, *, model: str, only_unsure: bool) -> QuerySet[Conversation]:
    """A person's split is never sent, nor one that this model has made already."""
    wanted = Q(split__method=Split.Method.LOCAL)
    if only_unsure:
        wanted &= Q(split__confidence__lt=UNSURE_BELOW)
    else:
        wanted |= Q(split__method=Split.Method.LLM) & ~Q(split__model=model)
    return readable_conversations(project).filter(wanted, split__turn_count=F("turn_count"))


def review_queue(project: Project) -> QuerySet[Split]:
    return _splits(project, needs_review=True).order_by("confidence", "pk")


def _splits(project: Project, *, needs_review: bool) -> QuerySet[Split]:
    # Django writes a plain boolean test in a way that SQLite cannot look up in an index.
    splits = project.splits.filter(needs_review__in=[needs_review])
    withdrawn = withdrawn_sources(project.pk)
    return splits.exclude(conversation__source__in=withdrawn) if withdrawn else splits


def next_to_review(split: Split) -> Split | None:
    later = Q(confidence__gt=split.confidence) | Q(confidence=split.confidence, pk__gt=split.pk)
    return review_queue(split.project).filter(later).first()


def session_turns(conversation: Conversation) -> list[list[int]]:
    """The turn numbers of each current session."""
    return sorted(conversation.sessions.filter(is_current=True).values_list("turn_numbers", flat=True))


def unsure_count(project: Project) -> int:
    return review_queue(project).filter(confidence__lt=UNSURE_BELOW).count()


def split_counts(project: Project) -> SplitCounts:
    census = census_of(project)
    return SplitCounts(
        conversations=census.conversations - census.withdrawn_conversations,
        waiting=kept_count(census, "unsplit", awaiting_split(project)),
        sessions=census.sessions,
        multi_turn=census.multi_turn_sessions,
        unsure=kept_count(census, "unsure", review_queue(project).filter(confidence__lt=UNSURE_BELOW)),
        reviewed=_splits(project, needs_review=False).count(),
    )


def local_jobs(project: Project) -> QuerySet[Job]:
    return project_jobs(project).filter(kind=LOCAL_JOB).order_by("pk")


def openings(sessions: list[Session]) -> list[str]:
    """The first words of each session."""
    firsts = [(session.conversation_id, session.turn_numbers[0]) for session in sessions]
    turns = Turn.objects.filter(conversation__in={pk for pk, _ in firsts}, number__in={number for _, number in firsts})
    rows = turns.values_list("conversation", "number", Substr("prompt", 1, 200))
    texts = {(pk, number): text for pk, number, text in rows}
    return [texts.get(first, "") for first in firsts]
