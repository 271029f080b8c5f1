"""Extra trees as plain arrays, which can be saved as JSON and need no scikit-learn to run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smellsort.detection.learned.features import SIGNALS
from smellsort.intervals import Floats


@dataclass(frozen=True, slots=True)
class Forest:
    """The nodes of all trees. A leaf leads to itself, and `shares` is the part of a node's turns that had the code."""

    roots: NDArray[np.intp]
    signals: NDArray[np.intp]
    cuts: Floats
    lefts: NDArray[np.intp]
    rights: NDArray[np.intp]
    shares: Floats

    @classmethod
    def of(cls, fitted: Any) -> "Forest":
        """From scikit-learn's `ExtraTreesClassifier`."""
        roots: list[int] = []
        nodes: list[list[float]] = []
        for tree in (each.tree_ for each in fitted.estimators_):
            roots.append(root := len(nodes))
            columns = (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, 1])
            for place, (signal, cut, left, right, share) in enumerate(zip(*columns, strict=True)):
                split = [signal, round(cut, 4), root + left, root + right]
                nodes.append([*(split if left > 0 else [0, 0, root + place, root + place]), round(share, 4)])
        return cls.from_json({"roots": roots, "nodes": nodes})

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Forest":
        signals, cuts, lefts, rights, shares = np.array(saved["nodes"], dtype=float).T
        roots, places = np.array(saved["roots"], dtype=np.intp), np.arange(len(shares))
        # A node that led back would never let a walk end.
        limits = [(lefts, places, len(places)), (rights, places, len(places)), (signals, 0, len(SIGNALS))]
        if not all(((least <= each) & (each < end)).all() for each, least, end in limits) or not places[roots].size:
            raise ValueError("These are no trees.")
        return cls(roots, signals.astype(np.intp), cuts, lefts.astype(np.intp), rights.astype(np.intp), shares)

    def as_json(self) -> dict[str, Any]:
        columns = (self.signals, self.cuts, self.lefts, self.rights, self.shares)
        return {"roots": self.roots.tolist(), "nodes": list(zip(*(each.tolist() for each in columns), strict=True))}

    def walk(self, signals: Floats) -> tuple[float, Floats]:
        """The mean share at the leaves, and how much each signal moved it on the way there."""
        at, moved = self.roots, np.zeros(len(signals))
        while True:
            reached = np.where(signals[self.signals[at]] <= self.cuts[at], self.lefts[at], self.rights[at])
            if (reached == at).all():
                return float(self.shares[at].mean()), moved / len(at)
            moved += np.bincount(self.signals[at], self.shares[reached] - self.shares[at], len(signals))
            at = reached
