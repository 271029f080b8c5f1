"""The coefficients that treat an item's raters as a panel, whoever they are: Fleiss' kappa, Krippendorff's alpha,
Gwet's AC1 and positive agreement.

With missing ratings, Fleiss' kappa and AC1 follow Gwet: an item with one rating still counts towards how common each
answer is. Alpha ignores such an item.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from smellsort.agreement.ratings import Ints, Layout
from smellsort.agreement.tally import NO_OVERLAP, ONE_ANSWER, Resampling, Tally, Totals, beyond_chance
from smellsort.intervals import Estimate, Floats


@dataclass(frozen=True, slots=True)
class PanelFigures:
    observed: Estimate
    fleiss_kappa: Estimate
    alpha: Estimate
    ac1: Estimate
    positive_agreement: Estimate  # On the last answer, which for a yes-or-no decision is yes.


@dataclass(frozen=True)
class Panel:
    """How to score `answers` possible answers. With `weights`, AC1 becomes Gwet's AC2."""

    answers: int
    distances: Floats | Literal["nominal", "ordinal"] = "nominal"
    positions: Floats | None = None  # For ordinal distances.
    weights: Floats | None = None

    def score(self, layout: Layout, answer: Ints, resampling: Resampling) -> PanelFigures:
        if not len(layout.couples[0]):
            return PanelFigures(*[Estimate.undefined(NO_OVERLAP)] * 5)
        tally, low, high = self._tally(layout, answer)
        observed, fleiss, alpha, ac1, positive = tally.estimate(
            lambda totals: self._figures(totals, low, high), undefined=ONE_ANSWER, resampling=resampling
        )
        if np.ptp(answer[layout.panel > 1]) == 0:
            # The formulas give 1 here if some other answer is merely possible, but the raters told nothing apart.
            fleiss = ac1 = Estimate.undefined(ONE_ANSWER)
        return PanelFigures(observed, fleiss, alpha, ac1, positive)

    def _tally(self, layout: Layout, answer: Ints) -> tuple[Tally, Ints, Ints]:
        """The counts, and the two answers of each column of "clashes"."""
        first, second = layout.couples
        differ = answer[first] != answer[second]
        first, left, right = first[differ], answer[first][differ], answer[second][differ]
        keys, clash = np.unique(np.minimum(left, right) * self.answers + np.maximum(left, right), return_inverse=True)
        size, shared = layout.panel[first], layout.panel > 1
        apart = 1 if self.weights is None else self.weights[left, right]

        tally = Tally(layout.cluster_copies)
        tally.add("shares", cluster=layout.cluster, column=answer, amount=1 / layout.panel, width=self.answers)
        tally.add("values", cluster=layout.cluster[shared], column=answer[shared], width=self.answers)
        tally.add("items", cluster=layout.cluster[shared], amount=1 / layout.panel[shared])
        tally.add("apart", cluster=layout.cluster[first], amount=2 * apart / (size * (size - 1)))
        tally.add("clashes", cluster=layout.cluster[first], column=clash, amount=1 / (size - 1), width=len(keys))
        return tally, *np.divmod(keys, self.answers)

    def _figures(self, totals: Totals, low: Ints, high: Ints) -> list[Floats]:
        apart = np.minimum(totals["apart"][:, 0] / totals["items"][:, 0], 1)
        shares = totals["shares"] / totals["shares"].sum(axis=1, keepdims=True)
        spread = 1 - (shares**2).sum(axis=1)
        count = np.float64(self.answers)
        if self.weights is None:
            by_chance, closeness = spread, count
        else:
            by_chance, closeness = ((shares @ self.weights) * shares).sum(axis=1), (1 - self.weights).sum()
        return [
            1 - apart,
            beyond_chance(apart, by_chance),
            self._alpha(totals["values"], totals["clashes"], low, high),
            beyond_chance(apart, 1 - spread * closeness / (count * (count - 1))),
            1 - totals["clashes"][:, high == self.answers - 1].sum(axis=1) / totals["values"][:, -1],
        ]

    def _alpha(self, values: Floats, clashes: Floats, low: Ints, high: Ints) -> Floats:
        total = values.sum(axis=1)
        if not isinstance(self.distances, str):
            apart, by_chance = clashes @ self.distances[low, high], ((values @ self.distances) * values).sum(axis=1)
        elif self.positions is None:
            apart, by_chance = clashes.sum(axis=1), total**2 - (values**2).sum(axis=1)
        else:
            # The ordinal distance is the squared gap between mid-ranks, here counted from the mean rank.
            order = np.argsort(self.positions)
            ranks = values[:, order].cumsum(axis=1)[:, np.argsort(order)] - values / 2 - total[:, None] / 2
            apart = (clashes * (ranks[:, low] - ranks[:, high]) ** 2).sum(axis=1)
            by_chance = 2 * total * (values * ranks**2).sum(axis=1)
        return beyond_chance(2 * apart, by_chance / (total - 1))
