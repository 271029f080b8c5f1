"""The reads behind each session that a rater takes or submits."""

from django.db.models import QuerySet

from annotator.models import Assignment, RoundSession
from annotator.rounds.queries import own_assignments, queue
from ingest.models import Session, Turn
from taxonomy.models import CodeExample
from workspace.models import Member
from workspace.prepared import prepared


@prepared
def next_in_queue(member_id: int, round_id: int, after_item: int) -> QuerySet[Assignment]:
    waiting = queue(member_id, round_id).filter(item__gt=after_item)
    return waiting.select_related("item__round", "item__session__conversation")[:1]


def own_assignment(member: Member, pk: int) -> Assignment | None:
    # A larger number is no id, and SQLite would refuse it.
    return next(iter(_own(member.pk, pk)), None) if pk < 2**63 else None


@prepared
def _own(member_id: int, pk: int) -> QuerySet[Assignment]:
    return own_assignments(member_id).filter(pk=pk).select_related("item")


@prepared
def own_locked(member_id: int, pk: int) -> QuerySet[Assignment]:
    """Adjudication locks a session through its own row, so that is held too."""
    rows = own_assignments(member_id).filter(pk=pk).select_related("item__round", "item__session__conversation")
    return rows.defer("item__session__conversation__system").select_for_update(of=("self", "item"), no_key=True)


def turns_of(session: Session, *, with_steps: bool = True) -> list[Turn]:
    numbers, read = set(session.turn_numbers), _turns if with_steps else _turns_without_steps
    return [turn for turn in read(session.conversation_id, min(numbers), max(numbers)) if turn.number in numbers]


def _span(conversation_id: int, first: int, last: int) -> QuerySet[Turn]:
    return Turn.objects.filter(conversation=conversation_id, number__gte=first, number__lte=last)


_turns, _turns_without_steps = prepared(_span), prepared(lambda *span: _span(*span).defer("steps"))


@prepared
def items_of_session(session_id: int) -> QuerySet[RoundSession, int]:
    return RoundSession.objects.filter(session=session_id).values_list("pk", flat=True)


@prepared
def examples_from(version_id: int, conversation_key: str) -> QuerySet[CodeExample, tuple[str, int | None]]:
    examples = CodeExample.objects.filter(code__version=version_id, conversation_key=conversation_key)
    return examples.values_list("code__key", "turn_number")
