"""One figure of a report, and the turns behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from django.db.models import TextChoices

from annotator.agreement.figures import RoundAgreement
from annotator.labels.table import Listing
from smellsort.agreement import NO_LABEL, LabelAgreement, Pair
from smellsort.agreement.ratings import Flags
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
    def turns(self) -> dict[Outcome, Listing]:
        pool, counted = self.figures.pool, self.figures.counted
        keep = counted & ~pool.is_first if self.later_turns else counted.copy()
        if self.instead:
            keep &= np.isin(pool.turn, self._confused)
        gives, covers = (matrix[pool.answer] for matrix in self._matrices())
        if self.code:
            keep &= covers[:, 0]
        # A code is compared only on the turns where every rater judged it.
        gives &= ~np.column_stack([pool.on_turns_with(keep & ~column) for column in covers.T])
        if self.raters:
            keep &= np.isin(pool.rater, [pool.names.index(name) for name in self.raters])
        raters = np.bincount(pool.turn, keep)
        votes = np.array([np.bincount(pool.turn, keep & column) for column in gives.T])
        is_disputed, is_marked = ((votes > 0) & (votes < raters)).any(axis=0), (votes > 0).any(axis=0)
        found = {Outcome.DISPUTED: is_disputed, Outcome.AGREED: is_marked & ~is_disputed, Outcome.CLEAN: ~is_marked}
        load = partial(pool.rated, counted=counted)
        return {outcome: Listing(np.flatnonzero(flags & (raters > 1)), load) for outcome, flags in found.items()}

    @property
    def _confused(self) -> list[Any]:
        wanted, confusions = {self.code, self.instead}, self.figures.report.confusions
        return [item for swap in confusions if {swap.label, swap.other or NO_LABEL} == wanted for item in swap.items]

    def _matrices(self) -> tuple[Flags, Flags]:
        """A row for each of the pool's answers and a column a code: whether it gives it, and whether it covers it."""
        answers, keys = self.figures.pool.answers, [self.code] if self.code else self.figures.code_keys
        if self.code in self.figures.category_codes:
            answers = [answer.grouped(self.figures.category_codes) for answer in answers]
        gives = np.array([[key in answer.labels for key in keys] for answer in answers], dtype=bool)
        covers = np.array([[answer.covers(key) for key in keys] for answer in answers], dtype=bool)
        return gives.reshape(-1, len(keys)), covers.reshape(-1, len(keys))
