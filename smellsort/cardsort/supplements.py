"""Other figures of agreement that reviewers of card-sorting studies ask for."""

import numpy as np
from numpy.typing import NDArray

from smellsort.cardsort.consensus import Cooccurrence
from smellsort.cardsort.sorts import UNPLACED


def alpha_on_pairs(cooccurrence: Cooccurrence) -> float | None:
    """Krippendorff's alpha on "same pile?", for all sorters at once. None where every answer is the same."""
    pairable = np.triu(cooccurrence.both_placed > 1, 1)
    answers, together = cooccurrence.both_placed[pairable].astype(float), cooccurrence.together[pairable].astype(float)
    apart = answers - together
    by_chance = together.sum() * apart.sum()
    return float(1 - (answers.sum() - 1) * (together * apart / (answers - 1)).sum() / by_chance) if by_chance else None


def adjusted_mutual_information(first: NDArray[np.int64], second: NDArray[np.int64]) -> float | None:
    """Of two rows of `Sorts.pile_numbers`. It weighs small piles more than pair kappa does."""
    from sklearn.metrics import adjusted_mutual_info_score

    common = (first != UNPLACED) & (second != UNPLACED)
    piles = {len(set(numbers[common])) for numbers in (first, second)}
    if piles in ({1}, {int(common.sum())}):
        return None
    return float(adjusted_mutual_info_score(first[common], second[common]))
