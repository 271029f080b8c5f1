"""How far a round has come. Counts and times only: nothing here shows a label."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet

from annotator.models import Assignment, Round, RoundSession
from annotator.rounds.queries import own_assignments
from workspace.models import Member

State = Assignment.State


@dataclass(frozen=True)
class RaterProgress:
    rater: Member
    finished_at: datetime | None
    submitted: int = 0
    left: int = 0
    skipped: int = 0
    last_active: datetime | None = None
    median_seconds: float | None = None

    @property
    def total(self) -> int:
        return self.submitted + self.left


@dataclass(frozen=True)
class RoundProgress:
    sessions: int
    complete: int
    short_of_raters: int
    excluded: int
    median_seconds: float | None
    raters: list[RaterProgress]

    @property
    def skipped(self) -> int:
        return sum(rater.skipped for rater in self.raters)

    @property
    def seconds_left(self) -> float | None:
        return self.median_seconds and self.median_seconds * sum(rater.left for rater in self.raters)


def own_progress(member: Member, round: Round) -> tuple[int, int]:
    """The sessions that the member has submitted or skipped, and those plus the ones still to do."""
    counts = _counted(own_assignments(member), round).aggregate(**_state_counts())
    done = counts["submitted"] + counts["skipped"]
    return done, done + (0 if round.closed_at else counts["left"])


def round_progress(round: Round) -> RoundProgress:
    assignments = _counted(Assignment.objects.all(), round)
    rows = assignments.values("rater").annotate(**_state_counts(), last_active=Max("saved_at"))
    counts: dict[object, dict[str, Any]] = {row.pop("rater"): row for row in map(dict, rows)}
    times = defaultdict(list)
    for rater_id, seconds in assignments.filter(state=State.SUBMITTED, seconds__gt=0).values_list("rater", "seconds"):
        times[rater_id].append(seconds)
    raters = [
        RaterProgress(
            seat.rater, seat.finished_at, median_seconds=_median(times[seat.rater_id]), **counts.get(seat.rater_id, {})
        )
        for seat in round.raters.select_related("rater").order_by("rater__name")
    ]
    kept = round.items.filter(excluded_reason="")
    return RoundProgress(
        sessions=kept.count(),
        complete=kept.alias(done=_holders(State.SUBMITTED)).filter(done__gte=F("raters_wanted")).count(),
        short_of_raters=short_of_raters(round).count(),
        excluded=round.items.exclude(excluded_reason="").count(),
        median_seconds=_median([seconds for own in times.values() for seconds in own]),
        raters=raters,
    )


def short_of_raters(round: Round) -> QuerySet[RoundSession]:
    """Sessions with a place that none of the round's raters can take."""
    kept = round.items.filter(excluded_reason="", locked_at=None)
    return kept.alias(holders=_holders(*Assignment.HOLDING)).filter(holders__lt=F("raters_wanted"))


def _holders(*states: str) -> Count:
    return Count("assignments", filter=Q(assignments__state__in=states))


def _counted(assignments: QuerySet[Assignment], round: Round) -> QuerySet[Assignment]:
    return assignments.filter(item__round=round, item__excluded_reason="")


def _state_counts() -> dict[str, Count]:
    return {
        "submitted": Count("pk", filter=Q(state=State.SUBMITTED)),
        "left": Count("pk", filter=Q(state=State.OPEN, item__locked_at=None)),
        "skipped": Count("pk", filter=Q(state=State.SKIPPED)),
    }


def _median(values: list[int]) -> float | None:
    return median(values) if values else None
