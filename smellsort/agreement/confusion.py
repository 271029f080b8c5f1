"""Which labels raters put in each other's place."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from smellsort.agreement.ratings import Ratings


@dataclass(frozen=True, slots=True)
class Confusion:
    """The items on which one rater gave `label` and another gave `other`, or nothing, in its place."""

    label: str
    other: str | None
    items: tuple[Hashable, ...]


def confusions(ratings: Ratings) -> list[Confusion]:
    """The most frequent first. An item counts once for a pair of labels, however many raters it has."""
    sets, answer = ratings.comparable
    first, second = ratings.layout.couples
    differ = answer[first] != answer[second]
    swaps = cache(lambda left, right: list(_swaps(sets[left], sets[right])))
    found: dict[tuple[str, str | None], set[int]] = defaultdict(set)
    columns = (ratings.layout.item[first], answer[first], answer[second])
    for item, left, right in zip(*(column[differ].tolist() for column in columns), strict=True):
        for swap in swaps(left, right):
            found[swap].add(item)
    listed = (Confusion(*swap, tuple(ratings.items[i] for i in sorted(items))) for swap, items in found.items())
    return sorted(listed, key=lambda confusion: (-len(confusion.items), confusion.label, confusion.other or ""))


def _swaps(left: frozenset[str], right: frozenset[str]) -> Iterator[tuple[str, str | None]]:
    if left <= right or right <= left:
        return ((label, None) for label in left ^ right)
    return ((min(swap), max(swap)) for swap in product(left - right, right - left))
