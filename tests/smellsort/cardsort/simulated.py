"""Sorts with a known make-up."""

import numpy as np

from smellsort.cardsort import Sorts


def simulated_sorts(seed, *, cards=40, sorters=3, piles=5, faithful=0.0, missing=0.0):
    """Each sorter puts a card in its true pile with the chance `faithful`, and otherwise in any."""
    generator = np.random.default_rng(seed)
    truth = generator.integers(piles, size=cards)
    placed = {}
    for sorter in range(sorters):
        chosen = np.where(generator.random(cards) < faithful, truth, generator.integers(piles, size=cards))
        kept = np.flatnonzero(generator.random(cards) >= missing)
        placed[f"s{sorter}"] = {f"c{card:04}": (f"pile {chosen[card]}",) for card in kept}
    return Sorts.of(placed)


def written_sorts(**sorters):
    """`ann="ab cd"` puts cards a and b in one pile, and c and d in another."""
    return Sorts.of({name: {card: (pile,) for pile in text.split() for card in pile} for name, text in sorters.items()})
