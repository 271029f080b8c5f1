"""What a round's ratings and verdicts say about each turn. Releases, prevalence and the queue all read this.

Nothing here checks blindness: fetch the round through a helper that does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from django.db.models import QuerySet, TextChoices

from annotator.models import Assignment, Mark, Rating, Round, RoundSession, Verdict
from smellsort.codebook.lineage import State
from workspace.models import Member

_SESSIONS_AT_ONCE = 200


class Settlement(TextChoices):
    AGREED = "agreed", "Raters agreed"
    SINGLE_RATER = "single_rater", "One rater"
    VERDICT = "verdict", "Verdict"
    OVERRULED = "overruled", "Overruled"
    MAJORITY = "majority", "Majority vote"
    UNRESOLVED = "unresolved", "Disputed"


@dataclass(frozen=True, slots=True)
class Answer:
    """One rater's submitted work on a turn."""

    rater: Member
    labels: frozenset[str]
    covered: frozenset[str]
    marks: Sequence[Mark]
    note: str
    in_doubt: bool
    seen_discussed: bool


@dataclass(frozen=True)
class TurnState:
    """`answers` count towards the outcome. A model's are `set_aside` in a round that people rated too."""

    item: RoundSession
    turn_id: int
    number: int
    code_keys: Sequence[str]
    answers: Sequence[Answer]
    set_aside: Sequence[Answer]
    verdict: Verdict | None
    majority: bool

    def votes(self, key: str) -> tuple[int, int]:
        """How many raters gave the code, and how many judged it."""
        given = [key in answer.labels for answer in self.answers if key in answer.covered]
        return sum(given), len(given)

    @cached_property
    def rated(self) -> dict[str, State]:
        """Each code's state on the raters' word alone."""
        return {key: _unanimous(*self.votes(key)) for key in self.code_keys}

    @cached_property
    def disputed(self) -> list[str]:
        """The codes on which the raters differ, whether or not that is settled."""
        return [key for key, state in self.rated.items() if state is State.UNRESOLVED]

    @cached_property
    def states(self) -> dict[str, State]:
        states = dict(self.rated)
        if self.majority:
            states |= {key: _by_majority(*self.votes(key)) for key in self.disputed}
        if verdict := self.verdict:
            states |= {key: State.PRESENT if key in verdict.code_keys else State.ABSENT for key in verdict.covered_keys}
        return states

    def voted(self) -> "TurnState":
        """The turn as a majority vote would leave it."""
        return replace(self, majority=True)

    @property
    def labels(self) -> list[str]:
        """The codes that are present, in the taxonomy's order."""
        return [key for key, state in self.states.items() if state is State.PRESENT]

    @property
    def is_settled(self) -> bool:
        return State.UNRESOLVED not in self.states.values()

    @property
    def settlement(self) -> Settlement:
        if not self.is_settled:
            return Settlement.UNRESOLVED
        if self.verdict and not self.verdict.by_majority:
            is_overruled = not self.disputed and self.states != self.rated
            return Settlement.OVERRULED if is_overruled else Settlement.VERDICT
        if self.disputed:
            return Settlement.MAJORITY
        return Settlement.AGREED if len(self.answers) > 1 else Settlement.SINGLE_RATER

    @property
    def evidence(self) -> list[tuple[Member, Mark]]:
        """The marks behind the codes that are present."""
        present = self.labels
        return [(answer.rater, mark) for answer in self.answers for mark in answer.marks if mark.code_key in present]


def turn_states(
    round: Round, *, majority: bool = False, items: QuerySet[RoundSession] | None = None, backwards: bool = False
) -> Iterator[TurnState]:
    """Every turn with an answer that counts, in the round's order, streamed. Excluded sessions are left out.

    With `majority`, more than half of the votes settle a code that has no verdict. `items` narrows the sessions.
    """
    kind = Member.Kind.MODEL if is_model_only(round) else Member.Kind.PERSON
    members = Member.objects.filter(project_id=round.project_id).in_bulk()
    chosen = (round.items.all() if items is None else items).filter(round=round, excluded_reason="")
    step = -1 if backwards else 1
    ids = list(chosen.order_by("position", "pk").values_list("pk", flat=True))[::step]
    for start in range(0, len(ids), _SESSIONS_AT_ONCE):
        batch = ids[start : start + _SESSIONS_AT_ONCE]
        found = round.items.select_related("session__conversation").defer("session__conversation__system")
        sessions = found.in_bulk(batch)
        standing = Verdict.objects.filter(item__in=batch, withdrawn_at=None).select_related("expert")
        verdicts = {(verdict.item_id, verdict.turn_id): verdict for verdict in standing}
        for (item, turn, number), answers in list(_answers(batch, members))[::step]:
            if counted := [answer for answer in answers if answer.rater.kind == kind]:
                aside = [answer for answer in answers if answer.rater.kind != kind]
                verdict = verdicts.get((item, turn))
                yield TurnState(sessions[item], turn, number, round.code_keys, counted, aside, verdict, majority)


def submitted(round: Round) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item__round=round, item__excluded_reason="", state=Assignment.State.SUBMITTED)


def is_model_only(round: Round) -> bool:
    """Whether models, and no people, rate in the round."""
    kinds = {*round.raters.values_list("rater__kind", flat=True)}
    return kinds | {*submitted(round).values_list("rater__kind", flat=True).distinct()} == {Member.Kind.MODEL}


def _answers(items: list[int], members: dict[int, Member]) -> Iterator[tuple[tuple[int, int, int], list[Answer]]]:
    """By item, turn id and turn number."""
    ratings = Rating.objects.filter(assignment__item__in=items, assignment__state=Assignment.State.SUBMITTED)
    found = Mark.objects.filter(rating__in=ratings).select_related("earlier_turn").order_by("pk")
    marks: dict[int, list[Mark]] = defaultdict(list)
    for mark in found.defer("earlier_turn__prompt", "earlier_turn__reply", "earlier_turn__steps"):
        marks[mark.rating_id].append(mark)
    rows = ratings.order_by("assignment__item__position", "assignment__item", "turn__number").values_list(
        "assignment__item",
        "turn",
        "turn__number",
        "pk",
        "assignment__rater",
        "covered_keys",
        "note",
        "in_doubt",
        "assignment__seen_discussed",
    )
    for turn, group in groupby(rows, key=lambda row: row[:3]):
        answers = []
        for *_, pk, rater, covered, note, in_doubt, seen in group:
            labels = frozenset(mark.code_key for mark in marks[pk] if mark.code_key)
            answers.append(Answer(members[rater], labels, labels.union(covered), marks[pk], note, in_doubt, seen))
        yield turn, sorted(answers, key=lambda answer: answer.rater.name)


def _unanimous(given: int, judged: int) -> State:
    if not judged:
        return State.NOT_ASSESSED
    return State.PRESENT if given == judged else State.UNRESOLVED if given else State.ABSENT


def _by_majority(given: int, judged: int) -> State:
    if 2 * given == judged:
        return State.UNRESOLVED
    return State.PRESENT if 2 * given > judged else State.ABSENT
