"""Which sessions are ready for adjudication, and which of their turns wait for a verdict."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet, TextChoices

from annotator.labels.blindness import Viewer
from annotator.labels.queries import is_model_only, turn_states
from annotator.labels.states import Settlement, TurnState
from annotator.models import Assignment, Round, RoundSession, TurnComment
from workspace.models import Member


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


def queue(round: Round, viewer: Viewer, *, show: str = Show.DISPUTED, code: str = "") -> Iterator[TurnState]:
    return (state for state in turn_states(round, viewer, items=open_items(round)) if is_shown(state, show, code))


def neighbour(
    here: TurnState, viewer: Viewer, *, backwards: bool = False, show: str = Show.DISPUTED, code: str = ""
) -> TurnState | None:
    """The next turn of the queue, or the one before, going round at the ends. It reads no further than it must."""
    round, place = here.item.round, (here.item.position, here.number)
    later, earlier = Q(position__gte=place[0]), Q(position__lte=place[0])
    for part, is_wrapped in zip((earlier, later) if backwards else (later, earlier), (False, True), strict=True):
        for state in turn_states(round, viewer, items=open_items(round).filter(part), backwards=backwards):
            there = (state.item.position, state.number)
            is_beyond = there < place if backwards else there > place
            if there != place and is_beyond != is_wrapped and is_shown(state, show, code):
                return state
    return None


def progress(round: Round, viewer: Viewer) -> Progress:
    settlements: Counter[str] = Counter()
    waiting = by_majority = 0
    for state in turn_states(round, viewer):
        settlements[state.settlement] += 1
        if state.item.locked_at and not state.is_settled:
            waiting += 1
            by_majority += state.voted().is_settled
    return Progress(
        turns=settlements.total(),
        settlements={name: settlements[name] for name in Settlement.values},
        unresolved=settlements[Settlement.UNRESOLVED],
        waiting=waiting,
        by_majority=by_majority,
        ready_sessions=ready_items(round).count(),
        sent_back=TurnComment.objects.filter(item__round=round, awaits_verdict=True).values("turn").distinct().count(),
    )
