"""What stops a rater's work from changing, and the row lock that makes those checks hold under concurrency."""

from django.db import connection

from annotator.models import Assignment, Round, RoundRater
from smellsort.errors import RefusedError

_LOCK_SPACE = 1


def hold_round(round_id: int) -> Round:
    """The round as it is now. Other writers to it wait until this transaction ends."""
    _advisory_lock("pg_advisory_xact_lock", round_id)
    return Round.objects.select_for_update(no_key=True).get(pk=round_id)


def share_round(round_id: int) -> None:
    """For a rater's write to their own assignment. It keeps `hold_round` waiting, but no other rater."""
    _advisory_lock("pg_advisory_xact_lock_shared", round_id)


def _advisory_lock(function: str, round_id: int) -> None:
    # SQLite has one writer at a time anyway.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [_LOCK_SPACE, round_id % 2**31])


def hold_open_round(round_id: int) -> Round:
    round = hold_round(round_id)
    if round.closed_at:
        raise RefusedError(f"“{round}” is closed. Start a new round that takes over its sessions.")
    return round


def lock_reason(assignment: Assignment) -> str:
    """Why the rater can no longer change it, or nothing if they can."""
    item = assignment.item
    if item.round.closed_at:
        return "The round is closed."
    if item.excluded_reason:
        return "This session was excluded from the round."
    if item.locked_at:
        return "This session has gone to adjudication."
    if assignment.state == Assignment.State.OPEN:
        return ""  # Someone who has finished holds none of these.
    if item.round.is_calibration and assignment.state == Assignment.State.SUBMITTED:
        return "You have seen this session's gold answer."
    if not RoundRater.objects.filter(round=item.round_id, rater=assignment.rater_id, finished_at=None).exists():
        return "Your part in this round is finished."
    return "This session was handed to someone else." if assignment.state == Assignment.State.RELEASED else ""
