"""What the sorts say about the clusters of a cut, and about single cards."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from smellsort.cardsort.consensus import Cooccurrence
from smellsort.cardsort.sorts import DISCARDED, Pile, Sorts


@dataclass(frozen=True, slots=True)
class ClusterName:
    pile: Pile
    sorters: tuple[str, ...]
    overlap: float
    """The Jaccard index of the pile and the cluster, summed over these sorters."""

    @property
    def name(self) -> str:
        return self.pile[-1]


@dataclass(frozen=True, slots=True)
class Cluster:
    cards: tuple[str, ...]
    names: tuple[ClusterName, ...]
    """The best fitting first."""
    cohesion: float | None
    """The mean co-occurrence of its cards; None for a single card."""

    @property
    def name(self) -> str:
        return self.names[0].name if self.names else ""


@dataclass(frozen=True, slots=True)
class ContestedCard:
    card: str
    dispute: float
    """From 0, where all sorters gave it the same companions, to 1, where no two gave it a common one."""


def describe_clusters(sorts: Sorts, cooccurrence: Cooccurrence, cut: list[list[int]]) -> list[Cluster]:
    sizes = {sorter: Counter(sorts.piles[sorter].values()) for sorter in sorts.sorters}
    clusters = []
    for members in cut:
        cards = tuple(sorts.cards[index] for index in sorted(members))
        shares = cooccurrence.share[np.ix_(members, members)][np.triu_indices(len(members), 1)]
        shares = shares[np.isfinite(shares)]
        clusters.append(Cluster(cards, _names(sorts, sizes, cards), float(shares.mean()) if len(shares) else None))
    return clusters


def _names(sorts: Sorts, sizes: dict[str, Counter[Pile]], cards: tuple[str, ...]) -> tuple[ClusterName, ...]:
    """Each sorter's pile that is most like the cluster, with names that differ only in letter case counted as one."""
    votes: dict[str, list[tuple[float, Pile, str]]] = defaultdict(list)
    for sorter in sorts.sorters:
        inside = Counter(sorts.piles[sorter].get(card, DISCARDED) for card in cards)
        del inside[DISCARDED]
        if inside:
            overlap, pile = max((n / (len(cards) + sizes[sorter][pile] - n), pile) for pile, n in inside.items())
            votes[pile[-1].casefold()].append((overlap, pile, sorter))
    names = [
        ClusterName(
            min((pile for _, pile, _ in same), key=lambda pile: pile[::-1]),
            tuple(sorter for *_, sorter in same),
            sum(overlap for overlap, *_ in same),
        )
        for same in votes.values()
    ]
    return tuple(sorted(names, key=lambda name: (-round(name.overlap, 9), name.pile)))


def contested_cards(sorts: Sorts, cooccurrence: Cooccurrence) -> list[ContestedCard]:
    """The cards on which sorters differ, the most contested first. No cut enters into it.

    A card's dispute is the Jaccard distance between the companions that two sorters gave it, pooled over all pairs of
    sorters.
    """
    together = cooccurrence.together.astype(np.int64)
    np.fill_diagonal(together, 0)
    apart = cooccurrence.both_placed - together
    differing = (together * apart).sum(axis=1)
    agreeing = (together * (together - 1) // 2).sum(axis=1)
    contested = [
        ContestedCard(card, float(differ / (differ + agree)))
        for card, differ, agree in zip(sorts.cards, differing, agreeing, strict=True)
        if differ
    ]
    return sorted(contested, key=lambda each: (-each.dispute, each.card))


def stray_cards(sorts: Sorts, clusters: list[Cluster]) -> set[str]:
    """The cards that stand alone, or that some sorter kept from where they put most of its cluster."""
    strays = {cluster.cards[0] for cluster in clusters if len(cluster.cards) == 1}
    for cluster, piles in product(clusters, sorts.piles.values()):
        placed = [card for card in cluster.cards if card in piles]
        sizes = Counter(piles[card] for card in placed if piles[card] != DISCARDED)
        bulk = max([2, *sizes.values()]) if len(placed) > 1 else 0
        strays |= {card for card in placed if sizes[piles[card]] < bulk}
    return strays
