"""Deals conversations to the splits so that each gets its share of the turns and of every code's positives."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

SPLITS = ("train", "validation", "test")
DEFAULT_SHARES = (70, 15, 15)
# Counted like a code; no code can have this key.
TURNS = "__turns__"
_PASSES = 5


@dataclass(frozen=True, slots=True)
class Unit:
    """A conversation. `counts` holds its positives by code, and its turns under `TURNS`."""

    id: str
    fingerprints: frozenset[str]
    counts: Mapping[str, int]
    earlier_split: str = ""


def assign_splits(
    units: Iterable[Unit], *, taken: Mapping[str, str], shares: Sequence[int] = DEFAULT_SHARES, seed: int = 1
) -> dict[str, str]:
    """The split of each unit. `taken` gives the side of each fingerprint of earlier releases.

    A new conversation that duplicates conversations on two sides can be on neither, and is left out of the result.
    """
    groups = _duplicate_groups(sorted(units, key=lambda unit: _shuffled(unit.id, seed)))
    tally = _Tally(dict(zip(SPLITS, shares, strict=True)), _total(unit for group in groups for unit in group))
    sides: dict[str, str] = {}
    free = []
    for group in groups:
        bound = {taken[mark] for unit in group for mark in unit.fingerprints if mark in taken}
        if not bound:
            free.append(group)
            continue
        for unit in group:
            if side := unit.earlier_split or (min(bound) if len(bound) == 1 else ""):
                sides[unit.id] = side
                tally.add(side, unit.counts)
    for group, side in zip(free, _deal([_total(group) for group in free], tally), strict=True):
        sides.update((unit.id, side) for unit in group)
    return sides


class _Tally:
    """What each split holds. Its cost, a chi-square with every code weighing the same, is least at the right shares."""

    def __init__(self, shares: Mapping[str, int], totals: Counter[str]) -> None:
        self.shares = {split: share for split, share in shares.items() if share}
        self.totals = totals
        self.held: dict[str, Counter[str]] = {split: Counter() for split in shares}

    def add(self, split: str, counts: Mapping[str, int]) -> None:
        self.held[split].update(counts)

    def cheapest(self, counts: Mapping[str, int]) -> str:
        def cost(split: str) -> float:
            held = self.held[split]
            growth = sum(n * (2 * held[key] + n) / self.totals[key] ** 2 for key, n in sorted(counts.items()) if n)
            return round(growth / self.shares[split], 14)

        return min(self.shares, key=cost)


def _deal(groups: list[Counter[str]], tally: _Tally) -> list[str]:
    """Rare codes are dealt first, while there is most freedom; then each group moves as long as that helps."""
    order = sorted(range(len(groups)), key=lambda at: min((tally.totals[key] for key in groups[at]), default=0))
    sides = [""] * len(groups)
    for _ in range(_PASSES):
        before = list(sides)
        for at in order:
            if sides[at]:
                tally.held[sides[at]].subtract(groups[at])
            sides[at] = tally.cheapest(groups[at])
            tally.add(sides[at], groups[at])
        if sides == before:
            break
    # A handful of conversations would leave a small split empty, and an empty split cannot be loaded or scored.
    for split in tally.shares:
        sizes = Counter(side for side, group in zip(sides, groups, strict=True) if group[TURNS])
        spare = [at for at in order if groups[at][TURNS] and sizes[sides[at]] > 1]
        if spare and not tally.held[split][TURNS]:
            sides[spare[-1]] = split
    return sides


def _duplicate_groups(units: list[Unit]) -> list[list[Unit]]:
    """The units that fingerprints link, directly or through others, in the order of each group's first."""
    leaders = list(range(len(units)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    first_holder: dict[str, int] = {}
    for at, unit in enumerate(units):
        for mark in unit.fingerprints:
            leaders[leader(at)] = leader(first_holder.setdefault(mark, at))
    groups = defaultdict(list)
    for at, unit in enumerate(units):
        groups[leader(at)].append(unit)
    return list(groups.values())


def _total(units: Iterable[Unit]) -> Counter[str]:
    total: Counter[str] = Counter()
    for unit in units:
        total.update(unit.counts)
    return +total


def _shuffled(name: str, seed: int) -> bytes:
    return hashlib.sha256(f"{seed}\n{name}".encode()).digest()
