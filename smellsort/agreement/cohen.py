"""Cohen's kappa for each pair of raters, on the items that both rated, and its mean over the pairs."""

from dataclasses import dataclass, replace

import numpy as np

from smellsort.agreement.ratings import Ints, Layout, mixed, sums_by
from smellsort.agreement.tally import NO_OVERLAP, ONE_ANSWER, Resampling, Tally, Totals, beyond_chance
from smellsort.intervals import Estimate, Floats

# A crowd has tens of thousands of pairs, each with a handful of items. Resampling them would take minutes.
MOST_PAIRS = 500
_CROWD = f"No interval: more than {MOST_PAIRS} pairs of raters share items. Alpha suits such data better."


@dataclass(frozen=True, slots=True)
class PairKappa:
    raters: tuple[int, int]
    items: int
    observed: float
    kappa: Estimate


def cohen_kappas(
    layout: Layout, answer: Ints, *, answers: int, weights: Floats | None = None, resampling: Resampling
) -> tuple[Estimate, list[PairKappa]]:
    """The mean over the pairs whose kappa is defined, and the pairs that share an item."""
    pairs, pair_of = layout.rater_pairs
    if not len(pairs):
        return Estimate.undefined(NO_OVERLAP), []
    first, second = layout.couples
    # The bootstrap orders clusters by their counts, so the order of the columns must not follow from raters' names.
    rank = _rater_ranks(layout, answer)
    is_reversed = rank[layout.rater[first]] > rank[layout.rater[second]]
    first, second = np.where(is_reversed, second, first), np.where(is_reversed, first, second)
    column_of = np.argsort(np.lexsort(np.sort(rank[pairs], axis=1).T))
    column = column_of[pair_of]
    cluster, left, right = layout.cluster[first], answer[first], answer[second]
    apart = left != right if weights is None else weights[left, right]
    tally = Tally(layout.cluster_copies)
    tally.add("apart", cluster=cluster, column=column, amount=apart, width=len(pairs))
    tally.add("left", cluster=cluster, column=column * answers + left, width=len(pairs) * answers)
    tally.add("right", cluster=cluster, column=column * answers + right, width=len(pairs) * answers)

    is_crowd = len(pairs) > MOST_PAIRS and resampling.resamples > 0
    mean, *kappas = tally.estimate(
        lambda totals: _kappas(totals, weights),
        undefined=ONE_ANSWER,
        resampling=Resampling(0) if is_crowd else resampling,
    )
    if is_crowd:
        mean, *kappas = (e if e.value is None else replace(e, reason=_CROWD) for e in (mean, *kappas))
    kappas = [kappas[place] for place in column_of]
    items = np.bincount(pair_of, weights=layout.copies[first]).astype(np.int64)
    observed = np.bincount(pair_of, weights=(left == right) * layout.copies[first]) / items
    rows = zip(map(tuple, pairs.tolist()), items.tolist(), observed.tolist(), kappas, strict=True)
    return mean, [PairKappa(*row) for row in rows]


def _rater_ranks(layout: Layout, answer: Ints) -> Ints:
    """Orders the raters by a hash of what they answered, beside whom and in which clusters."""
    hashes, once = mixed(answer.astype(np.uint64)), np.uint64(1)
    for groups, times in ((layout.item, once), (layout.cluster, once), (layout.rater, layout.copies)) * 2:
        totals = sums_by(groups, hashes * times.astype(np.uint64))
        hashes = mixed(hashes + mixed(totals[groups]))
    return np.argsort(np.argsort(totals, kind="stable"))


def _kappas(totals: Totals, weights: Floats | None) -> list[Floats]:
    apart = totals["apart"]
    left, right = (totals[side].reshape(*apart.shape, -1) for side in ("left", "right"))
    items = left.sum(axis=2)
    if weights is None:
        by_chance = items**2 - np.einsum("rpk,rpk->rp", left, right)
    else:
        by_chance = np.einsum("rpk,rpk->rp", left @ weights, right)
    kappas = beyond_chance(apart / items, by_chance / items**2)
    return [np.nansum(kappas, axis=1) / np.isfinite(kappas).sum(axis=1), kappas]
