"""One figure of a report, and the turns behind it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import TextChoices

from annotator.agreement.figures import RatedTurn, RoundAgreement
from smellsort.agreement import NO_LABEL, LabelAgreement, Pair, Rating
from smellsort.errors import InputError


class Outcome(TextChoices):
    DISPUTED = "disputed", "Disputed"
    AGREED = "agreed", "Agreed present"
    CLEAN = "clean", "Agreed absent"


@dataclass(frozen=True)
class Slice:
    """`code` is a code's or a category's key; with none, whole label sets are compared.

    `instead` keeps the turns on which another rater gave that code in its place, or with `__none__` gave nothing.
    """

    figures: RoundAgreement
    code: str = ""
    raters: Sequence[str] = ()
    instead: str = ""
    later_turns: bool = False

    def __post_init__(self) -> None:
        known = {*self.figures.code_keys, *self.figures.category_codes, ""}
        if self.code not in known or self.instead not in {*known, NO_LABEL}:
            raise InputError("These rounds do not ask about that code.")
        if self.later_turns and self.code not in self.figures.without_first_turns:
            raise InputError("Only a code that needs an earlier turn has figures without first turns.")
        if self.raters and not self.pair_among(self.figures.report.pairs):
            raise InputError("Name two different raters of these rounds.")

    @property
    def name(self) -> str:
        return self.figures.book[self.code].name if self.code else "All codes"

    @cached_property
    def row(self) -> LabelAgreement | None:
        if self.later_turns:
            return self.figures.without_first_turns[self.code]
        if self.code in self.figures.category_codes:
            return self.figures.categories[self.code]
        return self.figures.report.labels.get(self.code)

    @property
    def pairs(self) -> Sequence[Pair]:
        return (self.row or self.figures.report).pairs

    def pair_among(self, pairs: Sequence[Pair]) -> Pair | None:
        return next((pair for pair in pairs if list(pair.annotators) == sorted(self.raters)), None)

    @cached_property
    def turns(self) -> dict[Outcome, list[RatedTurn]]:
        found: dict[Outcome, list[RatedTurn]] = {outcome: [] for outcome in Outcome}
        for turn in self.figures.turns:
            if self._includes(turn) and len(answers := self._answers(turn)) > 1:
                outcome = Outcome.DISPUTED if len(set(answers)) > 1 else Outcome.AGREED if answers[0] else Outcome.CLEAN
                found[outcome].append(turn)
        return found

    def _includes(self, turn: RatedTurn) -> bool:
        if self.later_turns and turn.is_first:
            return False
        return not self.instead or turn.ratings[0].item in self._confused

    @cached_property
    def _confused(self) -> set[Hashable]:
        wanted, confusions = {self.code, self.instead}, self.figures.report.confusions
        return {item for swap in confusions if {swap.label, swap.other or NO_LABEL} == wanted for item in swap.items}

    def _answers(self, turn: RatedTurn) -> list[frozenset[str]]:
        ratings: Sequence[Rating] = turn.ratings
        if self.code in self.figures.category_codes:
            ratings = [rating.grouped(self.figures.category_codes) for rating in ratings]
        keys = [self.code] if self.code else self.figures.code_keys
        if self.code:
            ratings = [rating for rating in ratings if rating.covers(self.code)]
        common = {key for key in keys if all(rating.covers(key) for rating in ratings)}
        return [rating.labels & common for rating in ratings if not self.raters or rating.rater in self.raters]
