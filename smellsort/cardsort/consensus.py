"""How often cards lie together, and the tree that average linkage makes of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from smellsort.cardsort.sorts import UNPLACED, Sorts
from smellsort.errors import InputError
from smellsort.intervals import Floats

# Means that are equal on paper differ in their last bits with the order of the sum.
_DECIMALS = 10


@dataclass(frozen=True)
class Cooccurrence:
    """Cards by cards, in the order of `Sorts.cards`."""

    together: NDArray[np.int32]
    both_placed: NDArray[np.int32]

    @classmethod
    def of(cls, sorts: Sorts) -> Self:
        together = np.zeros((len(sorts.cards),) * 2, np.int32)
        both_placed = together.copy()
        for piles in sorts.pile_numbers():
            placed = np.outer(piles != UNPLACED, piles != UNPLACED)
            both_placed += placed
            together += placed & (piles[:, None] == piles)
        return cls(together, both_placed)

    @cached_property
    def share(self) -> Floats:
        """Of the sorters who placed both cards; NaN where none did."""
        with np.errstate(invalid="ignore"):
            return self.together / self.both_placed


@dataclass(frozen=True, slots=True)
class Merge:
    """Joins two clusters, each known by the index of its first card."""

    left: int
    right: int
    height: float
    """One less the mean co-occurrence between the two."""


@dataclass(frozen=True)
class Dendrogram:
    cards: tuple[str, ...]
    merges: tuple[Merge, ...]

    @cached_property
    def order(self) -> list[int]:
        """The cards' indexes as the leaves stand: the clusters of every cut are runs of it."""
        return self.cut_indexes(1)[0] if self.cards else []

    @property
    def majority_cut(self) -> int:
        """The number of clusters after the merges whose cards lie together for more than half of the sorters."""
        return len(self.cards) - sum(round(merge.height, _DECIMALS) < 0.5 for merge in self.merges)

    def height(self, clusters: int) -> float:
        """Where a line across the tree gives this many clusters: between the last merge made and the next."""
        heights = [0.0, *(merge.height for merge in self.merges), 1.0]
        made = len(self.cards) - clusters
        return (heights[made] + heights[made + 1]) / 2

    def is_tied(self, clusters: int) -> bool:
        """Whether the next merge is as close as the last, so that only the tie rule chose between them."""
        made = len(self.cards) - clusters
        return 0 < made < len(self.merges) and abs(self.merges[made].height - self.merges[made - 1].height) < 1e-9

    def cut(self, clusters: int) -> list[list[str]]:
        return [[self.cards[index] for index in sorted(members)] for members in self.cut_indexes(clusters)]

    def cut_indexes(self, clusters: int) -> list[list[int]]:
        """The clusters, and the cards in each, as the leaves stand."""
        if not 1 <= clusters <= len(self.cards):
            raise InputError(f"{len(self.cards)} cards make 1 to {len(self.cards)} clusters, not {clusters}.")
        members = {index: [index] for index in range(len(self.cards))}
        for merge in self.merges[: len(self.cards) - clusters]:
            members[merge.left] += members.pop(merge.right)
        if clusters == 1:
            return [members[0]]
        return [members[index] for index in self.order if index in members]


def average_linkage(sorts: Sorts, cooccurrence: Cooccurrence) -> Dendrogram:
    """Of equally close pairs of clusters, the one whose first cards come first in `sorts.cards` merges first.

    Two cards that nobody placed both of count in no mean. SciPy's linkage offers neither of these.
    """
    known = (cooccurrence.both_placed > 0).astype(float)
    sums = np.nan_to_num(1 - cooccurrence.share)
    distances = _means(sums, known).round(_DECIMALS)
    np.fill_diagonal(distances, np.inf)
    alive = np.ones(len(sorts.cards), bool)
    nearest = distances.min(axis=1, initial=np.inf)
    merges = []
    for _ in range(len(sorts.cards) - 1):
        left = int(nearest.argmin())
        right = int(distances[left].argmin())
        merges.append(Merge(left, right, float(_means(sums[left, right], known[left, right]))))
        alive[right], nearest[right] = False, np.inf
        outdated = alive & (np.minimum(distances[left], distances[right]) == nearest)
        for matrix in (sums, known):
            matrix[left] = matrix[:, left] = matrix[left] + matrix[right]
        distances[left] = distances[:, left] = np.where(alive, _means(sums[left], known[left]).round(_DECIMALS), np.inf)
        distances[right] = distances[:, right] = distances[left, left] = np.inf
        nearest[outdated] = distances[outdated].min(axis=1)
    return Dendrogram(sorts.cards, tuple(merges))


def _means(sums: Floats, counts: Floats) -> Floats:
    return np.where(counts > 0, sums / np.maximum(counts, 1), 1.0)
