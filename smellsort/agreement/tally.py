"""Counts by cluster, in named blocks of columns. Every coefficient is a function of their totals, which is what
makes thousands of resamples one matrix product."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from smellsort.agreement.ratings import Ints
from smellsort.intervals import RESAMPLES, SEED, Estimate, Floats, cluster_bootstrap

Totals = dict[str, Floats]

NO_OVERLAP = "No item was rated by two raters."
ONE_ANSWER = "Every rating gives the same answer, so agreement cannot be told from chance."


@dataclass(frozen=True, slots=True)
class Resampling:
    resamples: int = RESAMPLES
    seed: int = SEED


class Tally:
    def __init__(self, cluster_copies: Ints | None = None) -> None:
        self._copies = cluster_copies
        self._blocks: dict[str, slice] = {}
        self._entries: list[Sequence[np.ndarray]] = []
        self._width = 0

    def add(self, name: str, *, cluster: Ints, column: ArrayLike = 0, amount: ArrayLike = 1.0, width: int = 1) -> None:
        self._blocks[name] = slice(self._width, self._width + width)
        self._entries.append(np.broadcast_arrays(cluster, np.add(column, self._width), np.asarray(amount, dtype=float)))
        self._width += width

    def estimate(
        self, figures: Callable[[Totals], Sequence[Floats]], *, undefined: str, resampling: Resampling
    ) -> list[Estimate]:
        """An estimate for each column of what `figures` makes of the totals, which have a row a resample."""
        from scipy import sparse

        cluster, column, amount = (np.concatenate(part) for part in zip(*self._entries, strict=True))
        rows = sparse.csr_array((amount, (cluster, column)), shape=(cluster.max() + 1, self._width))

        def statistic(totals: Floats) -> Floats:
            return np.column_stack(figures({name: totals[:, block] for name, block in self._blocks.items()}))

        present = np.flatnonzero(np.diff(rows.indptr))
        return cluster_bootstrap(
            rows[present],
            statistic,
            copies=None if self._copies is None else self._copies[present],
            undefined=undefined,
            resamples=resampling.resamples,
            seed=resampling.seed,
        )


def beyond_chance(observed: Floats, expected: Floats) -> Floats:
    """The form that all the coefficients share, in terms of disagreement."""
    return np.where(expected > 1e-12, 1 - observed / expected, np.nan)
