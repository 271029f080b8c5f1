"""Which sessions are ready for adjudication, and which of their turns wait for a verdict."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Count, F, Q, QuerySet, TextChoices

from annotator.labels.blindness import Viewer
from annotator.labels.queries import is_model_only
from annotator.labels.states import Settlement, TurnState
from annotator.labels.table import Listing, RoundTable
from annotator.models import Assignment, Round, RoundSession
from smellsort.agreement.ratings import Flags
from workspace.models import Member

_TURNS_AT_ONCE = 500


class Show(TextChoices):
    DISPUTED = "disputed", "Disputed"
    SENT_BACK = "sent_back", "Sent back"
    DECIDED = "decided", "Decided"
    DOUBTED = "doubted", "Flagged with doubt"
    MARKED = "marked", "Agreed, with a code"
    ALL = "all", "All turns"


@dataclass(frozen=True)
class Progress:
    turns: int
    settlements: dict[str, int]
    unresolved: int
    waiting: int  # Unresolved, in a session that is open for adjudication.
    by_majority: int  # Waiting turns that a majority vote would settle.
    ready_sessions: int  # Rated in full, but not yet opened.
    sent_back: int

    @property
    def verdicts(self) -> int:
        return self.settlements[Settlement.VERDICT] + self.settlements[Settlement.OVERRULED]


def ready_items(round: Round) -> QuerySet[RoundSession]:
    """The sessions that are not locked yet, and to which no more ratings will come."""
    kind = Member.Kind.MODEL if is_model_only(round) else Member.Kind.PERSON
    done = Count("assignments", filter=Q(assignments__state=Assignment.State.SUBMITTED, assignments__rater__kind=kind))
    items = round.items.filter(excluded_reason="", locked_at=None).annotate(done=done).filter(done__gt=0)
    return items if round.closed_at else items.filter(done__gte=F("raters_wanted"))


def open_items(round: Round) -> QuerySet[RoundSession]:
    return round.items.filter(excluded_reason="", locked_at__isnull=False)


def finished_items(round: Round) -> QuerySet[RoundSession]:
    """The sessions that wait for no rater."""
    return round.items.filter(Q(pk__in=open_items(round).values("pk")) | Q(pk__in=ready_items(round).values("pk")))


def is_shown(state: TurnState, show: str, code: str = "") -> bool:
    is_about_code = not code or code in state.labels or state.votes(code)[0] > 0
    match show:
        case Show.DISPUTED:
            return not state.is_settled and (not code or code in state.disputed)
        case Show.SENT_BACK:
            return is_about_code and state.is_sent_back
        case Show.DECIDED:
            return is_about_code and state.verdict is not None
        case Show.DOUBTED:
            return is_about_code and any(answer.in_doubt for answer in state.answers)
        case Show.MARKED:
            return is_about_code and not state.disputed and any(answer.labels for answer in state.answers)
    return is_about_code


class Queue:
    """One reading of a round serves its counts and its lists."""

    def __init__(self, round: Round, viewer: Viewer) -> None:
        self.round, self.table = round, RoundTable(round, viewer)

    def turns(self, show: str = Show.DISPUTED, code: str = "") -> Listing:
        is_listed = self._is_open & self.table.where(lambda state: is_shown(state, show, code))
        return Listing(np.flatnonzero(is_listed), self.table.states)

    def progress(self) -> Progress:
        table, settlements = self.table, Counter[str]()
        for state, count in zip(table.cases, np.bincount(table.case).tolist(), strict=False):
            settlements[state.settlement] += count
        waiting = self._is_open & table.where(lambda state: not state.is_settled)
        # With fewer than three answers, a dispute is a tie.
        has_majority = table.where(lambda state: len(state.answers) > 2 and state.voted().is_settled)
        return Progress(
            turns=settlements.total(),
            settlements={name: settlements[name] for name in Settlement.values},
            unresolved=settlements[Settlement.UNRESOLVED],
            waiting=int(waiting.sum()),
            by_majority=int((waiting & has_majority).sum()),
            ready_sessions=ready_items(self.round).count(),
            sent_back=int(table.where(lambda state: state.is_sent_back).sum()),
        )

    @cached_property
    def _is_open(self) -> Flags:
        return ~self.table.of_items(self.round.items.filter(locked_at=None))


def queue(round: Round, viewer: Viewer, *, show: str = Show.DISPUTED, code: str = "") -> Iterator[TurnState]:
    turns = Queue(round, viewer).turns(show, code)
    return (state for start in range(0, len(turns), _TURNS_AT_ONCE) for state in turns[start : start + _TURNS_AT_ONCE])


def neighbour(
    here: TurnState, viewer: Viewer, *, backwards: bool = False, show: str = Show.DISPUTED, code: str = ""
) -> TurnState | None:
    """The next turn of the queue, or the one before, going round at the ends."""
    found = Queue(here.item.round, viewer)
    answers, places = found.table.answers, found.turns(show, code).places
    own = np.flatnonzero((answers.item == here.item.pk) & (answers.turn_id == here.turn_id)).max(initial=-1)
    others = [*places[places > own], *places[places < own]]
    return next(iter(found.table.states(others[-1:] if backwards else others[:1])), None)


def progress(round: Round, viewer: Viewer) -> Progress:
    return Queue(round, viewer).progress()
