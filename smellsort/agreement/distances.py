"""How far apart two answers are: ordered labels, label sets, or a function of the caller's."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from smellsort.agreement.ratings import as_number
from smellsort.errors import InputError
from smellsort.intervals import Floats

Distance = str | Callable[[str, str], float]
WEIGHTS = ("linear", "quadratic")
DISTANCES = ("nominal", "masi", "jaccard", "ordinal", "interval", "ratio")
_MOST_ANSWERS = 6000  # Their matrix takes 288 MB.


class Scale:
    """The different answers in a table, in their order where they have one."""

    def __init__(self, used: Sequence[frozenset[str]], order: Sequence[str] | None = None) -> None:
        self.order = list(order) if order else None
        self.answers = list(used)
        if self.order:
            if len(set(self.order)) < len(self.order):
                raise InputError("The order names a label twice.")
            if unplaced := [label for label in self._labels() if label not in self.order]:
                raise InputError(f"The order leaves out {', '.join(map(repr, unplaced[:5]))}.")
            self.answers += [frozenset([label]) for label in self.order if frozenset([label]) not in used]

    def weights(self, weights: Distance) -> Floats:
        """Disagreement weights for kappa, from 0 to 1."""
        if callable(weights):
            matrix = self._custom(weights)
        elif weights in WEIGHTS:
            matrix = self._gaps(self.positions()) ** (1 if weights == "linear" else 2)
        else:
            raise InputError(f"Weights can be {' or '.join(WEIGHTS)}, but not {weights!r}.")
        return matrix / (matrix.max(initial=0) or 1)

    def distances(self, distance: Distance) -> Floats | Literal["nominal", "ordinal"]:
        """Alpha's distances. Nominal ones need no matrix, and ordinal ones depend on how often each label is used."""
        if callable(distance):
            return self._custom(distance)
        match distance:
            case "nominal":
                return "nominal"
            case "ordinal":
                return "ordinal"
            case "masi" | "jaccard":
                return self._between_sets(is_masi=distance == "masi")
            case "interval":
                return self._gaps(self.positions()) ** 2
            case "ratio":
                return self._ratios()
        raise InputError(f"The distance can be {', '.join(DISTANCES)}, but not {distance!r}.")

    def positions(self) -> Floats:
        """Each answer's place in the given order or, with none given, its value as a number."""
        if self.order:
            return np.array([self.order.index(label) for label in self._labels()], dtype=float)
        return self._numbers("Give the order of the labels, from lowest to highest")

    def _labels(self) -> list[str]:
        if any(len(answer) != 1 for answer in self.answers):
            raise InputError("Ordered labels need exactly one label in each rating, but some have none or several.")
        return [label for answer in self.answers for label in answer]

    def _numbers(self, remedy: str) -> Floats:
        if words := [label for label in self._labels() if as_number(label) is None]:
            raise InputError(f"{remedy}: {words[0]!r} is not a number.")
        return np.array(self._labels(), dtype=float)

    def _refuse_too_many(self) -> None:
        if len(self.answers) > _MOST_ANSWERS:
            raise InputError(
                f"There are {len(self.answers):,} different answers, and distances can be measured between at most "
                f"{_MOST_ANSWERS:,}. Use the nominal distance."
            )

    def _gaps(self, positions: Floats) -> Floats:
        self._refuse_too_many()
        return np.abs(np.subtract.outer(positions, positions))

    def _ratios(self) -> Floats:
        values = self._numbers("The ratio distance needs numbers")
        if (values < 0).any():
            raise InputError("The ratio distance needs numbers that are not negative.")
        gaps = self._gaps(values)
        return np.divide(gaps, np.add.outer(values, values), out=gaps, where=gaps > 0) ** 2

    def _custom(self, distance: Callable[[str, str], float]) -> Floats:
        labels = self._labels()
        matrix = np.array([[distance(a, b) if a != b else 0 for b in labels] for a in labels], dtype=float)
        if not ((matrix >= 0).all() and np.allclose(matrix, matrix.T)):
            raise InputError("A distance must be the same in both directions, and never negative.")
        return matrix.reshape(len(labels), len(labels))

    def _between_sets(self, *, is_masi: bool) -> Floats:
        self._refuse_too_many()
        labels = sorted(set().union(*self.answers))
        has = np.array([[label in answer for label in labels] for answer in self.answers], dtype=float, ndmin=2)
        sizes, shared = has.sum(axis=1), has @ has.T
        similarity = shared / np.maximum(np.add.outer(sizes, sizes) - shared, 1)
        if is_masi:
            similarity *= np.where(shared == np.minimum.outer(sizes, sizes), 2 / 3, 1 / 3)
        np.fill_diagonal(similarity, 1)
        return 1 - similarity
