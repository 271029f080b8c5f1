"""Who gave which labels to which item, in the form that the statistics work on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smellsort.errors import InputError

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
# The labels given, and those covered.
Answer = tuple[frozenset[str], frozenset[str] | None]


class Rating(NamedTuple):
    """One rater's answer for one item. Empty `labels` mean that the rater looked and found none."""

    item: Hashable
    rater: str
    labels: frozenset[str]
    cluster: Hashable = None  # What the item is resampled with, such as its conversation.
    covered: frozenset[str] | None = None  # The labels that the rater considered; all of them by default.

    def covers(self, label: str) -> bool:
        return self.covered is None or label in self.covered

    def grouped(self, groups: Mapping[str, Collection[str]]) -> Rating:
        """The rating in broader terms: a group is given if any of its labels is, and covered if all of them are."""
        covered = frozenset(name for name, labels in groups.items() if all(map(self.covers, labels)))
        given = frozenset(name for name in covered if not self.labels.isdisjoint(groups[name]))
        return self._replace(labels=given, covered=covered)


@dataclass(frozen=True)
class Layout:
    """Which rater rated which item, an entry a rating, ordered by item and then by rater."""

    item: Ints
    rater: Ints
    cluster: Ints
    cluster_copies: Ints | None = None  # By cluster, how many alike it stands for. One each by default.

    def where(self, keep: Flags) -> Layout:
        return (
            self if keep.all() else Layout(self.item[keep], self.rater[keep], self.cluster[keep], self.cluster_copies)
        )

    def condensed(self, answer: Ints) -> tuple[Layout, Ints]:
        """One of each set of clusters that were rated alike, with its answers. A large round has only a few hundred."""
        hashes = mixed((answer * (self.rater.max(initial=0) + 1) + self.rater).astype(np.uint64))
        of_items = np.add.reduceat(mixed(hashes), self.item_starts)
        of_clusters = sums_by(self.cluster[self.item_starts], mixed(mixed(of_items)))
        present = np.flatnonzero(np.bincount(self.cluster[self.item_starts]))
        _, examples, counts = np.unique(of_clusters[present], return_index=True, return_counts=True)
        copies = np.zeros(len(of_clusters), dtype=np.int64)
        copies[present[examples]] = counts
        keep = np.flatnonzero((copies > 0)[self.cluster])
        item = np.cumsum(np.diff(self.item[keep], prepend=-1) != 0) - 1
        return Layout(item, self.rater[keep], self.cluster[keep], copies), answer[keep]

    @cached_property
    def copies(self) -> Ints:
        """For each rating, how many it stands for."""
        return np.ones_like(self.item) if self.cluster_copies is None else self.cluster_copies[self.cluster]

    @cached_property
    def item_starts(self) -> Ints:
        """The position of each item's first rating."""
        return np.flatnonzero(np.diff(self.item, prepend=-1))

    @cached_property
    def panel(self) -> Ints:
        """For each rating, how many ratings its item has."""
        return np.bincount(self.item)[self.item]

    @cached_property
    def couples(self) -> tuple[Ints, Ints]:
        """The positions of every two ratings that share an item."""
        gaps = range(1, int(self.panel.max(initial=1)))
        firsts = [np.flatnonzero(self.item[gap:] == self.item[:-gap]) for gap in gaps]
        seconds = [first + gap for first, gap in zip(firsts, gaps, strict=True)]
        none = np.empty(0, dtype=np.int64)
        return np.concatenate([none, *firsts]), np.concatenate([none, *seconds])

    @cached_property
    def rater_pairs(self) -> tuple[Ints, Ints]:
        """The pairs of raters who share an item, a row a pair, and for each of `couples` its row there."""
        first, second = self.couples
        base = int(self.rater.max(initial=0)) + 1
        keys, pair_of = np.unique(self.rater[first] * base + self.rater[second], return_inverse=True)
        return np.column_stack(np.divmod(keys, base)), pair_of


class Ratings:
    """A table of ratings. An item that a rater did not rate has no entry, and is never read as having no label."""

    def __init__(self, ratings: Iterable[Rating]) -> None:
        rows = list(ratings)
        self.raters = sorted({row.rater for row in rows})
        self.items, item = _numbered([row.item for row in rows])
        rater = _numbered([row.rater for row in rows], self.raters)[1]
        order = np.lexsort((rater, item))
        self.rows = [rows[position] for position in order.tolist()]
        self.is_clustered = any(row.cluster is not None for row in rows)
        cluster = self._clusters()[item] if self.is_clustered else item
        self.layout = Layout(item[order], rater[order], cluster[order])
        self._take_answers(*_numbered(map(attrgetter("labels", "covered"), self.rows)))
        self._refuse_repeats()

    @classmethod
    def of_columns(cls, layout: Layout, raters: Sequence[str], answers: Sequence[Answer], answer: Ints) -> Ratings:
        """For many ratings, with no object for each. Items and clusters are whole numbers, an item's ratings are
        neighbours, and `layout.rater` and `answer` index `raters` and `answers`."""
        ratings = cls.__new__(cls)
        ratings.raters = sorted({raters[at] for at in np.flatnonzero(np.bincount(layout.rater)).tolist()})
        rater = _numbered(raters, ratings.raters)[1][layout.rater]
        opens = np.diff(layout.item, prepend=-1) != 0
        item = np.cumsum(opens) - 1
        order = np.argsort(item * len(raters) + rater, kind="stable")
        ratings.items, ratings.is_clustered = layout.item[opens].tolist(), bool(len(item))
        ratings.layout = Layout(item, rater[order], np.unique(layout.cluster, return_inverse=True)[1])
        used = np.flatnonzero(np.bincount(answer))
        distinct, place = _numbered(answers[at] for at in used.tolist())
        ratings._take_answers(distinct, place[np.searchsorted(used, answer[order])])
        return ratings

    def _take_answers(self, answers: list[Answer], answer_of: Ints) -> None:
        self._answers, self._answer_of = answers, answer_of
        self.labels: list[str] = sorted({label for labels, _ in answers for label in labels}, key=natural_key)
        self.is_multi_label = any(len(labels) > 1 for labels, _ in answers)

    @cached_property
    def rows(self) -> list[Rating]:
        columns = (self.layout.item, self.layout.rater, self.layout.cluster, self._answer_of)
        return [
            Rating(self.items[item], self.raters[rater], self._answers[at][0], cluster, self._answers[at][1])
            for item, rater, cluster, at in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def decisions(self, label: str) -> tuple[Layout, Ints]:
        """The ratings that cover `label`, with 1 where it was given and 0 where it was not."""
        covers = np.array([covered is None or label in covered for _, covered in self._answers], dtype=bool)
        gives = np.array([label in labels for labels, _ in self._answers], dtype=np.int64)
        keep = covers[self._answer_of]
        return self.layout.where(keep), gives[self._answer_of][keep]

    @cached_property
    def comparable(self) -> tuple[list[frozenset[str]], Ints]:
        """The distinct label sets and each rating's place among them, leaving out of an item's sets any label that
        one of its raters did not cover."""
        sets, answer = [labels for labels, _ in self._answers], self._answer_of
        if len({covered for _, covered in self._answers}) > 1:
            gives, covers = self._matrices()
            kept = gives[answer] & np.logical_and.reduceat(covers[answer], self.layout.item_starts)[self.layout.item]
            changed = np.flatnonzero((kept != gives[answer]).any(axis=1))
            answer = answer.copy()
            answer[changed] = len(sets) + np.arange(len(changed))
            sets += [frozenset(compress(self.labels, row)) for row in kept[changed].tolist()]
        distinct = sorted({sets[at] for at in np.flatnonzero(np.bincount(answer)).tolist()}, key=sorted)
        return distinct, _numbered(sets, distinct)[1][answer]

    def _matrices(self) -> tuple[Flags, Flags]:
        """A row an answer and a column a label: whether it gives the label, and whether it covers it."""
        gives = [[label in labels for label in self.labels] for labels, _ in self._answers]
        covers = [[covered is None or label in covered for label in self.labels] for _, covered in self._answers]
        return np.array(gives, dtype=bool), np.array(covers, dtype=bool)

    def _clusters(self) -> Ints:
        """Each item's cluster. An item with none is its own."""
        cluster_of: dict[Hashable, Hashable] = {}
        for row in self.rows:
            if row.cluster is not None and cluster_of.setdefault(row.item, row.cluster) != row.cluster:
                raise InputError(
                    f"The item {row.item!r} is in two clusters, {cluster_of[row.item]!r} and {row.cluster!r}."
                )
        return _numbered(cluster_of.get(item, (None, item)) for item in self.items)[1]

    def _refuse_repeats(self) -> None:
        repeats = np.flatnonzero((np.diff(self.layout.item) == 0) & (np.diff(self.layout.rater) == 0))
        if len(repeats):
            row = self.rows[repeats[0]]
            raise InputError(f"{row.rater} has two ratings of the item {row.item!r}. Put all labels in one rating.")


def mixed(values: Hashes) -> Hashes:
    """A hash of each value. Their sum is a hash of a group, whatever its order."""
    values = (values + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return values ^ (values >> np.uint64(29))


def sums_by(groups: Ints, hashes: Hashes) -> Hashes:
    sums = np.zeros(groups.max(initial=0) + 1, dtype=np.uint64)
    np.add.at(sums, groups, hashes)
    return sums


def natural_key(label: str) -> tuple[float, str]:
    """Sorts numbers by value, before words."""
    number = as_number(label)
    return (np.inf if number is None else number, label)


def as_number(label: str) -> float | None:
    try:
        number = float(label)
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _numbered(values: Iterable[Any], distinct: Sequence[Any] = ()) -> tuple[list[Any], Ints]:
    """The distinct values, in the order of `distinct` and then as they come, and each value's place among them."""
    numbers = count()
    place = defaultdict(numbers.__next__, zip(distinct, numbers, strict=False))
    places = np.fromiter(map(place.__getitem__, values), dtype=np.int64)
    return list(place), places
