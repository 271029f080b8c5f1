"""Weighted shares of clustered observations, and their sums and differences, with 95% intervals.

A bootstrap gives too short an interval for a rare smell, and none for one that was never seen. So a share gets
Wilson's interval at its effective sample size (Korn and Graubard), and shares are combined by recovering their
variances from those limits (MOVER; Newcombe's interval is the case of two independent shares).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smellsort.intervals import Z_95, Estimate, Floats, wilson


@dataclass(frozen=True, slots=True)
class Share:
    """`influence` is each cluster's part in the error, from which two shares' correlation follows."""

    value: float
    low: float
    high: float
    influence: Floats

    def estimate(self, least: float = 0.0) -> Estimate:
        value, low, high = (min(max(number, least), 1.0) for number in (self.value, self.low, self.high))
        return Estimate(value, low, high)


def share(is_yes: NDArray[np.bool_], weights: Floats, clusters: NDArray[np.intp], cluster_count: int) -> Share:
    """`clusters` numbers each observation's cluster from 0, alike for all shares that are to be combined."""
    from scipy.special import stdtrit

    weights = weights / weights.sum()
    value = 1.0 if is_yes.all() else float(weights[is_yes].sum())
    influence = np.bincount(clusters, weights * (is_yes - value), cluster_count).astype(float)
    cluster_weights = np.bincount(clusters, weights, cluster_count)
    count = int(np.count_nonzero(cluster_weights))
    variance = float(influence @ influence) * count / max(count - 1, 1)
    if count < 2 or variance < 1e-18:
        # Nothing shows how alike a cluster's members are, so they are taken to be the same.
        size = 1 / float(cluster_weights @ cluster_weights)
    else:
        size = min(value * (1 - value) / variance, 1 / float(weights @ weights))
        size *= (Z_95 / stdtrit(count - 1, 0.975)) ** 2
    interval = wilson(value * size, size)
    return Share(value, interval.low or 0.0, interval.high or 0.0, influence)


def combine(added: Sequence[Share], subtracted: Sequence[Share]) -> Share:
    terms = [*added, *(Share(-each.value, -each.high, -each.low, -each.influence) for each in subtracted)]
    influences = np.array([term.influence for term in terms])
    lengths = np.linalg.norm(influences, axis=1, keepdims=True)
    directions = influences / np.where(lengths > 1e-12, lengths, np.inf)
    correlation = directions @ directions.T
    np.fill_diagonal(correlation, 1)
    value = sum(term.value for term in terms)

    def reach(distances: list[float]) -> float:
        return math.sqrt(max(float(distances @ correlation @ distances), 0))

    below, above = reach([t.value - t.low for t in terms]), reach([t.high - t.value for t in terms])
    return Share(value, value - below, value + above, influences.sum(axis=0))
