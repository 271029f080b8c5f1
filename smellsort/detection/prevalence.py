"""How common each smell is, overall and by group, from labels or from a detector corrected by labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smellsort.detection.shares import Share, combine, share
from smellsort.intervals import Estimate, Floats

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Units:
    """Turns or sessions, a row each. `values` has a column a code: 1, 0, or NaN where that was not judged.

    `conversations` are whole numbers, and `weights` are one over the chance of inclusion.
    """

    conversations: NDArray[np.intp]
    groups: NDArray[np.str_]
    weights: Floats
    values: Floats


@dataclass(frozen=True, slots=True)
class Prevalence:
    """Counts are unweighted. A difference is from the reference group, or else from all the other groups."""

    count: int
    judged: int
    raw: Estimate
    difference: Estimate | None = None
    corrected: Estimate | None = None
    corrected_difference: Estimate | None = None
    labelled: int = 0

    @property
    def best(self) -> Estimate:
        return self.corrected or self.raw

    @property
    def best_difference(self) -> Estimate | None:
        return self.corrected_difference if self.corrected else self.difference


def distribution(
    units: Units, groups: Sequence[str], *, errors: Units | None = None, reference: str | None = None
) -> list[list[Prevalence]]:
    """A row a code: the prevalence over all units, then in each group.

    `errors` is a labelled random sample, with the label minus the detector as its values. The corrected figure is
    then the detector's mean plus the mean of those (prediction-powered inference).
    """
    table = _Table(units, errors)
    return [
        [table.cell(column, table.everything, None)]
        + [table.cell(column, table.members(group), table.rivals(group, reference)) for group in groups]
        for column in range(units.values.shape[1])
    ]


class _Table:
    """A selection is a pair of masks: one over the units, and one over the labelled sample."""

    def __init__(self, units: Units, errors: Units | None) -> None:
        self.is_corrected = errors is not None
        if errors is None:
            errors = Units(units.conversations[:0], units.groups[:0], units.weights[:0], units.values[:0])
        self.sides = (units, errors)
        names, numbers = np.unique(np.concatenate([units.conversations, errors.conversations]), return_inverse=True)
        self.cluster_count = len(names)
        self.clusters = np.split(numbers, [len(units.conversations)])
        self.everything = [np.ones(len(side.groups), dtype=bool) for side in self.sides]
        self._members: dict[str, list[Mask]] = {}

    def members(self, group: str) -> list[Mask]:
        if group not in self._members:
            self._members[group] = [side.groups == group for side in self.sides]
        return self._members[group]

    def rivals(self, group: str, reference: str | None) -> list[Mask] | None:
        if reference is None:
            return [~mask for mask in self.members(group)]
        return None if group == reference else self.members(reference)

    def cell(self, column: int, selection: list[Mask], rivals: list[Mask] | None) -> Prevalence:
        values, errors = (side.values[mask, column] for side, mask in zip(self.sides, selection, strict=True))
        raw, corrected = self._shares(column, selection)
        other_raw, other_corrected = self._shares(column, rivals) if rivals else (None, None)
        no_labels = Estimate.undefined("No labelled random sample covers this.") if self.is_corrected else None
        return Prevalence(
            count=int((values == 1).sum()),
            judged=int(np.isfinite(values).sum()),
            raw=raw.estimate() if raw else Estimate.undefined("Nothing here was judged for this smell."),
            difference=_difference(raw, other_raw),
            corrected=corrected.estimate() if corrected else no_labels,
            corrected_difference=_difference(corrected, other_corrected),
            labelled=int(np.isfinite(errors).sum()),
        )

    def _shares(self, column: int, selection: list[Mask]) -> tuple[Share | None, Share | None]:
        raw = self._share(0, column, selection, 1)
        missed, false_alarms = (self._share(1, column, selection, error) for error in (1, -1))
        return raw, combine([raw, missed], [false_alarms]) if raw and missed and false_alarms else None

    def _share(self, side: int, column: int, selection: list[Mask], value: int) -> Share | None:
        units = self.sides[side]
        rows = selection[side] & np.isfinite(units.values[:, column])
        if not rows.any():
            return None
        is_yes = units.values[rows, column] == value
        return share(is_yes, units.weights[rows], self.clusters[side][rows], self.cluster_count)


def _difference(first: Share | None, second: Share | None) -> Estimate | None:
    return combine([first], [second]).estimate(least=-1.0) if first and second else None
