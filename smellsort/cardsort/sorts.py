"""Several people's sorts of one deck, in an order that does not depend on how they were read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Pile = tuple[str, ...]
"""A pile's name after those of the piles that it lies in."""

DISCARDED: Pile = ()
"""Where a card is that the sorter judged and put in no pile. A card that they did not judge has no entry."""

UNPLACED = -1


@dataclass(frozen=True)
class Sorts:
    cards: tuple[str, ...]
    sorters: tuple[str, ...]
    piles: Mapping[str, Mapping[str, Pile]]
    """For each sorter, the pile of each card that they placed."""

    @classmethod
    def of(cls, piles: Mapping[str, Mapping[str, Pile]]) -> Self:
        cards = {card for placed in piles.values() for card in placed}
        return cls(tuple(sorted(cards)), tuple(sorted(piles)), piles)

    @property
    def depth(self) -> int:
        return max((len(pile) for placed in self.piles.values() for pile in placed.values()), default=0)

    def pile_numbers(self, depth: int | None = None, *, pool_discards: bool = False) -> NDArray[np.int64]:
        """Sorters by cards. Piles are numbered by their first card, so that their names change nothing.

        Discarding two cards does not say that they are alike, so each is a pile of its own unless they are pooled.
        """
        numbers = np.full((len(self.sorters), len(self.cards)), UNPLACED, dtype=np.int64)
        for row, sorter in enumerate(self.sorters):
            seen: dict[Pile | int, int] = {}
            for column, card in enumerate(self.cards):
                pile = self.piles[sorter].get(card)
                if pile is not None:
                    key = column if pile == DISCARDED and not pool_discards else pile[:depth]
                    numbers[row, column] = seen.setdefault(key, len(seen))
        return numbers
