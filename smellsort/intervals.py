"""Estimates with 95% intervals: Wilson's for a proportion, and a seeded bootstrap over clusters for the rest."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]

RESAMPLES = 2000
SEED = 1
Z_95 = 1.959963984540054
_CELLS_PER_BATCH = 400_000
_CELLS_TO_KEEP = 40_000_000
# Two threads that need the same draws must not both make them.
_drawing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval. `reason` says why the value, or only the interval, is missing."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    undefined_resamples: int = 0

    @classmethod
    def undefined(cls, reason: str) -> Estimate:
        return cls(None, reason=reason)

    def as_json(self) -> dict[str, Any]:
        if self.value is None:
            return {"value": None, "reason": self.reason}
        remarks = {"reason": self.reason, "undefined_resamples": self.undefined_resamples}
        return {"value": self.value, "low": self.low, "high": self.high} | {k: v for k, v in remarks.items() if v}

    @staticmethod
    def columns(*names: str) -> list[str]:
        """A table's headers for the `cells` of these estimates."""
        return [f"{name}{suffix}" for name in names for suffix in ("", "_low", "_high")]

    @property
    def cells(self) -> tuple[float | None, float | None, float | None]:
        return self.value, self.low, self.high

    def __format__(self, spec: str) -> str:
        """`0.49 [0.39, 0.59]`, with `spec` applied to each number."""
        spec = spec or "z.2f"
        if self.value is None:
            return "undefined"
        if self.low is None or self.high is None:
            return f"{self.value:{spec}}"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


def generator_for(seed: int) -> np.random.Generator:
    """Any whole number is a seed, but NumPy takes no negative one."""
    return np.random.default_rng(seed if seed >= 0 else seed % 2**64)


def wilson(successes: float, total: float) -> Estimate:
    """A proportion of independent trials."""
    if total <= 0:
        return Estimate.undefined("There is nothing to count.")
    share, shrink = successes / total, Z_95**2 / total
    centre = (share + shrink / 2) / (1 + shrink)
    half = Z_95 * math.sqrt((share * (1 - share) + shrink / 4) / total) / (1 + shrink)
    return Estimate(share, 0.0 if share == 0 else centre - half, 1.0 if share == 1 else centre + half)


def percentile_estimate(value: float, resampled: Floats, *, undefined: str) -> Estimate:
    """`value` with the middle 95% of its resamples. NaN, in either, stands for undefined."""
    if not math.isfinite(value):
        return Estimate.undefined(undefined)
    value = float(value)
    if not len(resampled):
        return Estimate(value, reason="No interval was asked for.")
    defined = resampled[np.isfinite(resampled)]
    lost = len(resampled) - len(defined)
    if lost > len(defined):
        return Estimate(value, reason="No interval: most resamples are undefined.", undefined_resamples=lost)
    low, high = np.quantile(defined, [0.025, 0.975])
    if high - low < 1e-9:
        reason = "No interval: the resamples all give one value, which would claim a certainty that the data lack."
        return Estimate(value, reason=reason, undefined_resamples=lost)
    return Estimate(value, float(low), float(high), undefined_resamples=lost)


def cluster_bootstrap(
    rows: ArrayLike | csr_array,
    statistic: Callable[[Floats], Floats],
    *,
    clusters: ArrayLike | None = None,
    copies: NDArray[np.int64] | None = None,
    undefined: str | Sequence[str] = "There is nothing to count.",
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> list[Estimate]:
    """Estimates of figures that depend only on the column totals of `rows`, resampling whole clusters.

    `rows` has a row an observation, and `clusters` names each row's cluster; without it each row is its own.
    `copies` says for how many identical clusters each one stands, in the order of their names.
    `statistic` takes totals of shape (resamples, columns) and gives (resamples,) or (resamples, figures), with NaN or
    infinity where a figure is undefined. `undefined` is the reason to give then, for all figures or for each.
    Neither the order of the rows nor the names of the clusters affect the result.
    """
    kinds, copies = _distinct(_cluster_totals(rows, clusters), copies)

    def figures(counts: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(statistic(counts @ kinds), dtype=float).reshape(len(counts), -1)

    values = figures(copies[None, :].astype(float))[0]
    batches = resample_counts(copies, resamples=resamples, seed=seed, width=kinds.shape[1])
    resampled = np.concatenate([np.empty((0, len(values))), *map(figures, batches)])
    reasons = [undefined] * len(values) if isinstance(undefined, str) else undefined
    return [
        percentile_estimate(value, column, undefined=reason)
        for value, column, reason in zip(values, resampled.T, reasons, strict=True)
    ]


def resample_counts(
    copies: NDArray[np.int64], *, resamples: int = RESAMPLES, seed: int = SEED, width: int = 1
) -> Iterator[Floats]:
    """How often each kind of thing is drawn, with replacement, where there are `copies[kind]` things of a kind.

    Gives batches of shape (resamples, kinds), small enough that the caller can hold `width` numbers a resample.
    """
    from scipy import sparse

    generator, total = generator_for(seed), int(copies.sum())
    # A binomial draw for a whole kind costs about as much as drawing twelve things singly.
    by_kind = len(copies) * 12 < total
    step = max(1, _CELLS_PER_BATCH // max(len(copies) if by_kind else total, width, 1))
    sizes = tuple(min(step, resamples - start) for start in range(0, resamples if total else 0, step))
    if by_kind:
        return (generator.multinomial(total, copies / total, size).astype(float) for size in sizes)
    members = sparse.csr_array((np.ones(total), np.arange(total), np.append(0, copies.cumsum())), (len(copies), total))
    if total * resamples > _CELLS_TO_KEEP:
        return ((members @ _draws(generator, total, size)).T for size in sizes)
    with _drawing:
        batches = _kept_draws(total, sizes, seed)
    return ((members @ draws).T for draws in batches)


def _draws(generator: np.random.Generator, total: int, resamples: int) -> NDArray[np.uint8]:
    """How often each of `total` things is drawn: a row a thing, a column a resample."""
    counts = np.empty((resamples, total), dtype=np.uint8)
    for row in counts:
        row[:] = np.bincount(generator.integers(total, size=total), minlength=total)
    return counts.T.copy()


@lru_cache(maxsize=1)
def _kept_draws(total: int, sizes: tuple[int, ...], seed: int) -> list[NDArray[np.uint8]]:
    """A report resamples the same clusters for each of its coefficients."""
    generator = generator_for(seed)
    return [_draws(generator, total, size) for size in sizes]


def forget_draws() -> None:
    """Frees the draws that were kept for further coefficients, which can take 40 MB."""
    _kept_draws.cache_clear()


def _cluster_totals(rows: Any, clusters: ArrayLike | None) -> csr_array:
    from scipy import sparse

    if not sparse.issparse(rows):
        rows = np.asarray(rows, dtype=float)
        rows = rows[:, None] if rows.ndim == 1 else rows
    totals = sparse.csr_array(rows, dtype=float, copy=True)
    if clusters is not None:
        names, cluster_of = np.unique(np.asarray(clusters), return_inverse=True)
        count = len(cluster_of)
        totals = sparse.csr_array((np.ones(count), (cluster_of, np.arange(count))), shape=(len(names), count)) @ totals
    return totals


def _distinct(totals: csr_array, copies: NDArray[np.int64] | None) -> tuple[Any, NDArray[np.int64]]:
    """The different rows in an order that follows from their content, and how often each occurs."""
    # Sums differ in their last bits with the order of their terms, which must not tell two clusters apart.
    keyed = totals.astype(np.float32)
    keyed.eliminate_zeros()
    keyed.sort_indices()
    cells = np.column_stack([keyed.indices.astype("<i4"), keyed.data.astype("<f4").view("<i4")]).tobytes()
    edges = (keyed.indptr * 8).tolist()
    keys = [cells[start:end] for start, end in pairwise(edges)]
    place = {key: number for number, key in enumerate(sorted(set(keys)))}
    kind_of = np.fromiter(map(place.__getitem__, keys), dtype=np.int64, count=len(keys))
    kinds = _cluster_totals(totals, kind_of)
    kinds.data /= np.repeat(np.bincount(kind_of), np.diff(kinds.indptr))
    is_dense = kinds.nnz * 12 >= kinds.shape[0] * kinds.shape[1]
    return (kinds.toarray() if is_dense else kinds), np.bincount(kind_of, copies).astype(np.int64)
