"""Cohen's kappa on "same pile?" over pairs of cards, which equals the adjusted Rand index."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smellsort.cardsort.sorts import UNPLACED, Sorts
from smellsort.intervals import RESAMPLES, SEED, Z_95, Estimate, Floats, percentile_estimate, resample_counts

_NOISE_RESAMPLES = 250
_NUMBERS_PER_BLOCK = 4_000_000
_NO_OVERLAP = "They placed fewer than two cards in common."
_NO_VARIETY = "Both put all their common cards in one pile, or each in a pile of its own."


@dataclass(frozen=True, slots=True)
class PairOfSorters:
    sorters: tuple[str, str]
    cards: int
    kappa: Estimate


@dataclass(frozen=True, slots=True)
class PairKappa:
    mean: Estimate
    """Over the pairs of sorters for whom kappa is defined."""
    pairs: tuple[PairOfSorters, ...]


def pair_kappa(sorts: Sorts, *, depth: int | None = None, resamples: int = RESAMPLES, seed: int = SEED) -> PairKappa:
    """Each pair of sorters is scored on the cards that both placed. `depth` ignores the levels below it."""
    if len(sorts.sorters) < 2:
        return PairKappa(Estimate.undefined("Agreement needs at least two sorters."), ())
    numbers = sorts.pile_numbers(depth)
    weights, noise_from = _weights(len(sorts.cards), resamples, seed)
    pairs = []
    sums, defined = np.zeros(weights.shape[1]), np.zeros(weights.shape[1])
    for first, second, counts in _count_pairs(numbers, weights):
        figures = np.concatenate([_kappa(counts[:, :noise_from]), _slope(counts[:, :1], counts[:, noise_from:])])
        common = int(np.sum((numbers[first] != UNPLACED) & (numbers[second] != UNPLACED)))
        kappa = _estimate(figures, noise_from, common, _NO_OVERLAP if common < 2 else _NO_VARIETY)
        pairs.append(PairOfSorters((sorts.sorters[first], sorts.sorters[second]), common, kappa))
        if kappa.value is not None:
            known = np.isfinite(figures)
            sums += np.where(known, figures, 0)
            defined += known
    with np.errstate(invalid="ignore"):
        means = sums / defined
    reason = f"It is undefined for every pair of sorters. {pairs[0].kappa.reason}"
    return PairKappa(_estimate(means, noise_from, len(sorts.cards), reason), tuple(pairs))


def _weights(cards: int, resamples: int, seed: int) -> tuple[NDArray[Any], int]:
    """A column for the data, one for each resample and, from the index that is returned, resamples less the data."""
    drawn = np.concatenate(
        [np.empty((0, cards)), *resample_counts(np.ones(cards, int), resamples=resamples, seed=seed)]
    )
    columns = np.concatenate([np.ones((1, cards)), drawn, drawn[:_NOISE_RESAMPLES] - 1])
    # Single precision is twice as fast, and exact while the square of the number of cards fits its 24 bits.
    return np.ascontiguousarray(columns.T, dtype=np.float32 if cards <= 4096 else np.float64), 1 + len(drawn)


def _count_pairs(numbers: NDArray[np.int64], weights: NDArray[Any]) -> Iterator[tuple[int, int, Floats]]:
    """For each two sorters, the pairs of cards: all, together for the first, for the second, and for both."""
    squares = weights * weights
    placed = numbers != UNPLACED
    own = _together(numbers, weights, squares)
    everything = _together(np.where(placed, 0, UNPLACED), weights, squares)
    step = max(1, _NUMBERS_PER_BLOCK // weights.size)
    for first in range(len(numbers)):
        for start in range(first + 1, len(numbers), step):
            seconds = np.arange(start, min(start + step, len(numbers)))
            common = placed[first] & placed[seconds]
            cells = np.where(common, numbers[first] * numbers.shape[1] + numbers[seconds], UNPLACED)
            for second, shared, both in zip(seconds, common, _together(cells, weights, squares), strict=True):
                if np.array_equal(placed[first], placed[second]):
                    margins = np.stack([everything[first], own[first], own[second]])
                else:
                    groupings = np.stack([np.zeros_like(numbers[first]), numbers[first], numbers[second]])
                    margins = _together(np.where(shared, groupings, UNPLACED), weights, squares)
                yield first, int(second), np.vstack([margins, both])


def _together(groupings: NDArray[np.int64], weights: NDArray[Any], squares: NDArray[Any]) -> Floats:
    """For each grouping and column of weights, the weight of the pairs of different cards that share a group.

    A card and its own copy always share a pile. Counting such pairs would make random sorters seem to agree.
    """
    from scipy.sparse import csr_array

    def indicator(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Any:
        return csr_array((np.ones(len(rows), weights.dtype), (rows, columns)), shape=shape)

    rows, cards = np.nonzero(groupings != UNPLACED)
    span = int(groupings.max(initial=0)) + 1
    keys = rows * span + groupings[rows, cards]
    _, group_of, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    paired = sizes[group_of] > 1
    rows, cards = rows[paired], cards[paired]
    groups, group_of = np.unique(keys[paired], return_inverse=True)
    totals = indicator(group_of, cards, (len(groups), len(weights))) @ weights
    totals *= totals
    with_copies = indicator(groups // span, np.arange(len(groups)), (len(groupings), len(groups))) @ totals
    return (with_copies - indicator(rows, cards, groupings.shape) @ squares).astype(float) / 2


def _kappa(counts: Floats) -> Floats:
    pairs, first, second, both = counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * (pairs * both - first * second) / (pairs * (first + second) - 2 * first * second)


def _slope(counts: Floats, directions: Floats) -> Floats:
    """Kappa's derivative at `counts` along each direction."""
    step = 1e-5
    with np.errstate(invalid="ignore"):
        return (_kappa(counts + step * directions) - _kappa(counts)) / step


def _estimate(figures: Floats, noise_from: int, cards: int, undefined: str) -> Estimate:
    value, resampled, noise = figures[0], figures[1:noise_from], figures[noise_from:]
    finite = resampled[np.isfinite(resampled)]
    if np.isfinite(value) and len(finite) > 1 and (spread := finite.var()) > 0:
        resampled = value + (resampled - value) * _narrowing(spread, noise.var(), cards)
    return percentile_estimate(value, resampled, undefined=undefined)


def _narrowing(spread: float, noise: float, cards: int) -> float:
    """By how much to draw the resamples towards the estimate.

    A figure over pairs varies with which cards there are, and with chance in single pairs (`noise`). Resampling cards
    counts the first once and the second three times, so that random sorters' intervals would cover zero in almost
    every study, and not in 95% of them. This takes the surplus off, and allows for few cards as Student's t does.
    """
    from scipy.special import stdtrit

    few_cards = stdtrit(cards - 1, 0.975) / Z_95 * np.sqrt(cards / (cards - 1))
    return min(1.0, float(few_cards * np.sqrt(max(spread - 2 * noise, noise) / spread)))
