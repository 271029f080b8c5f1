"""What a round's ratings and verdicts say about each turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from django.db.models import TextChoices

from annotator.models import Mark, RoundSession, Verdict
from smellsort.codebook import Question
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import session_codes
from workspace.models import Member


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
    questions: Sequence[Question] = ()  # Those among `code_keys`.
    is_sent_back: bool = False

    def votes(self, key: str) -> tuple[int, int]:
        """How many raters gave the code, and how many judged it."""
        return _votes(key, [(answer.labels, answer.covered) for answer in self.answers])

    @cached_property
    def rated(self) -> Mapping[str, State]:
        """Each code's state on the raters' word alone."""
        return _rated(tuple(self.code_keys), tuple((answer.labels, answer.covered) for answer in self.answers))

    @cached_property
    def disputed(self) -> list[str]:
        """The codes on which the raters differ, whether or not that is settled."""
        return [key for key, state in self.rated.items() if state is State.UNRESOLVED]

    @cached_property
    def states(self) -> dict[str, State]:
        states = dict(self.rated)
        if self.majority:
            states |= {key: _by_majority(*self.votes(key)) for key in self.disputed}
            # Raters who each chose another answer have no majority, though every single code loses the vote.
            for question in (question for question in self.questions if question.is_exclusive):
                if all(states[key] is not State.PRESENT for key in question.codes):
                    states |= {key: self.rated[key] for key in question.codes}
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
    def session_keys(self) -> frozenset[str]:
        """The codes of `code_keys` that describe the whole session, whose answers this turn holds."""
        return session_codes(self.questions)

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


def _votes(key: str, answers: Sequence[tuple[frozenset[str], frozenset[str]]]) -> tuple[int, int]:
    given = [key in labels for labels, covered in answers if key in covered]
    return sum(given), len(given)


@lru_cache(maxsize=4096)
def _rated(keys: tuple[str, ...], answers: tuple[tuple[frozenset[str], frozenset[str]], ...]) -> Mapping[str, State]:
    """Most turns are answered alike."""
    return {key: _unanimous(*_votes(key, answers)) for key in keys}


def _unanimous(given: int, judged: int) -> State:
    if not judged:
        return State.NOT_ASSESSED
    return State.PRESENT if given == judged else State.UNRESOLVED if given else State.ABSENT


def _by_majority(given: int, judged: int) -> State:
    if 2 * given == judged:
        return State.UNRESOLVED
    return State.PRESENT if 2 * given > judged else State.ABSENT
