"""A rater's own writes. Each may arrive twice, or from a tab that is out of date."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator.models import Assignment, Mark, Rating, Round, RoundSession, Submission
from annotator.models.ratings import StoredAnswer
from annotator.reader import lookups
from annotator.reader.answers import TurnAnswer, check_complete, checked_answer
from annotator.rounds.assigning import fill_places, reclaim_place
from annotator.rounds.locks import hold_round, lock_reason, share_round
from ingest.models import Turn
from smellsort.codebook.questions import session_codes
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError, StaleError
from workspace.models import Member


@dataclass(frozen=True)
class Stamp:
    """Where a write comes from: the revision that its author loaded and, for a tab, the write's place in its order.

    A tab's later writes need no newer revision, so it can queue them without waiting for answers.
    """

    revision: int | None = None
    writer: str = ""
    sequence: int = 0
    seconds: int = 0


UNSTAMPED = Stamp()


def take_next(*, actor: Member, round: Round | int, besides: Iterable[int] = ()) -> Assignment | None:
    """The first session in the actor's queue that is not one of the assignments `besides`. It then stays theirs."""
    round_id, passed, after = round if isinstance(round, int) else round.pk, set(besides), 0
    while found := lookups.next_in_queue(actor.pk, round_id, after):
        if found[0].pk not in passed and take(assignment=found[0]):
            return found[0]
        after = found[0].item_id
    return None


def take(*, assignment: Assignment) -> bool:
    """False if it has just been dealt to someone else."""
    if assignment.taken_at or assignment.state != Assignment.State.OPEN:
        return True
    with transaction.atomic():
        share_round(assignment.item.round_id)
        assignment.taken_at = timezone.now()
        return bool(Assignment.objects.filter(pk=assignment.pk).update(taken_at=assignment.taken_at))


@transaction.atomic
def save_draft(
    *, actor: Member, assignment: Assignment, answer: Iterable[TurnAnswer], stamp: Stamp = UNSTAMPED
) -> Assignment:
    """What was submitted earlier goes on counting until the draft is submitted."""
    assignment = _held(actor, assignment)
    if _is_replay(assignment, stamp):
        return assignment
    _check_writable(assignment, stamp)
    draft = checked_answer(answer, assignment.item.round, _turns(assignment))
    assignment.draft = None if draft == _submitted_answer(assignment) else draft
    return _stamped(assignment, stamp)


@transaction.atomic
def submit(
    *, actor: Member, assignment: Assignment, answer: Iterable[TurnAnswer], stamp: Stamp = UNSTAMPED
) -> Assignment:
    """Rates every turn of the session on every code of the round. An earlier answer stays in the history."""
    assignment = _held(actor, assignment)
    if _is_replay(assignment, stamp):
        return assignment
    turns = _turns(assignment)
    stored = checked_answer(answer, assignment.item.round, turns)
    is_unchanged = stored == _submitted_answer(assignment)
    if is_unchanged and assignment.draft is None:
        return assignment
    check_complete(stored, assignment.item.round, turns)
    _check_writable(assignment, stamp)
    if not is_unchanged:
        _store(assignment, stored, turns)
    assignment.draft = None
    return _stamped(assignment, stamp)


@transaction.atomic
def skip(*, actor: Member, assignment: Assignment, reason: str, stamp: Stamp = UNSTAMPED) -> Assignment:
    """The session goes to another rater who can read it, if there is one."""
    assignment = _held(actor, assignment, may_deal=True)
    if _is_replay(assignment, stamp) or assignment.state == Assignment.State.SKIPPED:
        return assignment
    if assignment.state == Assignment.State.SUBMITTED:
        raise RefusedError("You have submitted this session, so it cannot be skipped. You can revise it.")
    if not reason.strip():
        raise InputError("Say why you skip this session.")
    _check_writable(assignment, stamp)
    assignment.state, assignment.skip_reason = Assignment.State.SKIPPED, storable(reason).strip()
    _stamped(assignment, stamp)
    fill_places(assignment.item.round, item=assignment.item)
    return assignment


def _held(actor: Member, assignment: Assignment, *, may_deal: bool = False) -> Assignment:
    """The assignment as it is now, locked. A skip and its undoing move others' places, so they hold the round."""
    is_alone = may_deal or assignment.state == Assignment.State.SKIPPED
    (hold_round if is_alone else share_round)(assignment.item.round_id)
    current = next(iter(lookups.own_locked(actor.pk, assignment.pk)), None)
    if current is None:
        raise RefusedError("This session is not assigned to you.")
    if current.state == Assignment.State.SKIPPED and not is_alone:
        hold_round(current.item.round_id)
    current.rater = actor
    return current


def _is_replay(assignment: Assignment, stamp: Stamp) -> bool:
    return bool(stamp.writer) and stamp.writer == assignment.writer and stamp.sequence <= assignment.writer_sequence


def _check_writable(assignment: Assignment, stamp: Stamp) -> None:
    """Also takes back a skip, since working on the session again is what undoes one."""
    if reason := lock_reason(assignment):
        raise RefusedError(f"{reason} Your work on it can no longer change.")
    is_same_tab = bool(stamp.writer) and stamp.writer == assignment.writer
    if stamp.revision not in (None, assignment.revision) and not is_same_tab:
        raise StaleError("You changed this session in another tab or window after this one loaded it.")
    if assignment.state == Assignment.State.SKIPPED:
        if not reclaim_place(assignment):
            raise RefusedError("You skipped this session, and another rater has taken it up.")
        assignment.state, assignment.skip_reason = Assignment.State.OPEN, ""


def _stamped(assignment: Assignment, stamp: Stamp) -> Assignment:
    assignment.revision += 1
    assignment.writer, assignment.writer_sequence = stamp.writer, stamp.sequence
    assignment.seconds = max(assignment.seconds, stamp.seconds)
    assignment.saved_at = timezone.now()
    assignment.taken_at = assignment.taken_at or assignment.saved_at
    assignment.save()
    return assignment


def _turns(assignment: Assignment) -> dict[int, Turn]:
    """The steps are read only of the turns that are marked."""
    return {turn.number: turn for turn in lookups.turns_of(assignment.item.session, with_steps=False)}


def _submitted_answer(assignment: Assignment) -> StoredAnswer | None:
    if assignment.state != Assignment.State.SUBMITTED:
        return None
    return assignment.submissions.order_by("pk").values_list("answer", flat=True).last()


def _store(assignment: Assignment, answer: StoredAnswer, turns: dict[int, Turn]) -> None:
    if assignment.state == Assignment.State.SUBMITTED:
        assignment.ratings.all().delete()
    assignment.state = Assignment.State.SUBMITTED
    assignment.submitted_at = assignment.submitted_at or timezone.now()
    if not assignment.seen_discussed:
        assignment.seen_discussed = _has_seen_discussed(assignment) or _is_answered_in_codebook(assignment.item)
    Submission.objects.create(assignment=assignment, answer=answer)
    round = assignment.item.round
    of_session = session_codes(round.questions)
    keys = [key for key in round.code_keys if key not in of_session]
    ratings = {number: Rating(assignment=assignment, turn=turn, covered_keys=keys) for number, turn in turns.items()}
    ratings[min(turns)].covered_keys = round.code_keys
    for given in answer:
        ratings[given["turn"]].in_doubt, ratings[given["turn"]].note = given["in_doubt"], given["note"]
    Rating.objects.bulk_create(ratings.values())
    Mark.objects.bulk_create(
        Mark(
            rating=ratings[given["turn"]],
            code_key=mark["code"],
            earlier_turn=turns.get(mark["earlier_turn"]),
            **{name: value for name, value in mark.items() if name not in ("code", "earlier_turn")},
        )
        for given in answer
        for mark in given["marks"]
    )


def _has_seen_discussed(assignment: Assignment) -> bool:
    """They rated the session before, and since then it was adjudicated, talked over, or its gold answer shown."""
    round = assignment.item.round
    if not (elsewhere := set(lookups.items_of_session(assignment.item.session_id)) - {assignment.item_id}):
        return False
    discussed = Q(item__locked_at__isnull=False) | Q(item__round__is_calibration=True)
    if round.was_discussed:
        discussed |= Q(item__round=round.earlier_round_id)
    before = Assignment.objects.filter(discussed, item__in=elsewhere)
    own = Q(rater=assignment.rater_id, submitted_at__isnull=False)
    # Experts can open any adjudication, whether or not they rated in its round.
    could_read = Q(item__locked_at__isnull=False) if assignment.rater.is_expert else Q()
    return before.filter(own | could_read).exists()


def _is_answered_in_codebook(item: RoundSession) -> bool:
    """The reader shows each code's examples, and one that was taken from this session gives its answer away."""
    examples = lookups.examples_from(item.round.version_id or 0, item.session.conversation.key)
    return any(key in item.round.code_keys and number in item.session.turn_numbers for key, number in examples)
