"""Cohen's kappa after matching two sorters' piles one to one, with what the matching alone gives random sorters."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from smellsort.cardsort.sorts import UNPLACED, Sorts
from smellsort.intervals import SEED, generator_for

_SHUFFLES_PER_PAIR = (3, 200)
_SHUFFLES_IN_ALL = 5000


@dataclass(frozen=True, slots=True)
class Matched:
    kappa: float
    chance: float
    """The mean of the same figure when one sorter's cards are shuffled among their piles."""


@dataclass(frozen=True, slots=True)
class MatchedKappa:
    mean: Matched | None
    pairs: dict[tuple[str, str], Matched]
    """Without the pairs of sorters for whom it is undefined."""
    shuffles: int
    """For each pair of sorters."""


def matched_kappa(sorts: Sorts, *, seed: int = SEED) -> MatchedKappa:
    numbers = dict(zip(sorts.sorters, sorts.pile_numbers(pool_discards=True), strict=True))
    couples = list(combinations(sorts.sorters, 2))
    shuffles = int(np.clip(_SHUFFLES_IN_ALL // max(len(couples), 1), *_SHUFFLES_PER_PAIR))
    generator = generator_for(seed)
    pairs = {}
    for one, other in couples:
        common = (numbers[one] != UNPLACED) & (numbers[other] != UNPLACED)
        first, second = (np.unique(numbers[name][common], return_inverse=True)[1] for name in (one, other))
        if first.any() or second.any():
            chance = fmean(_kappa(first, generator.permutation(second)) for _ in range(shuffles))
            pairs[one, other] = Matched(_kappa(first, second), chance)
    found = pairs.values()
    mean = Matched(fmean(pair.kappa for pair in found), fmean(pair.chance for pair in found)) if found else None
    return MatchedKappa(mean, pairs, shuffles)


def _kappa(first: NDArray[np.intp], second: NDArray[np.intp]) -> float:
    from scipy.optimize import linear_sum_assignment

    height, width, cards = first.max() + 1, second.max() + 1, len(first)
    table = np.bincount(first * width + second, minlength=height * width).reshape(height, width)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / cards**2
    # `expected` sums to under one card, so it only breaks ties: in favour of the matching with the lowest kappa.
    match = linear_sum_assignment(table + expected / 2, maximize=True)
    chance = expected[match].sum()
    return float((table[match].sum() / cards - chance) / (1 - chance))
