"""The result of measuring agreement, as objects, as JSON and as data frames."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from smellsort.agreement.confusion import Confusion
from smellsort.intervals import Estimate
from smellsort.readers.records import Skip

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, slots=True)
class Pair:
    annotators: tuple[str, str]
    items: int
    observed: float | None
    cohen_kappa: Estimate
    weighted_kappa: Estimate | None = None


@dataclass(frozen=True, slots=True)
class Overall:
    """Agreement on whole answers. With more than two raters, `cohen_kappa` is the mean over their pairs."""

    observed: float | None
    cohen_kappa: Estimate
    fleiss_kappa: Estimate
    alpha: Estimate
    ac1: Estimate
    weighted_kappa: Estimate | None = None
    weighted_fleiss_kappa: Estimate | None = None
    ac2: Estimate | None = None


@dataclass(frozen=True, slots=True)
class LabelAgreement:
    """Agreement on whether one label applies. The counts are of items on which two or more raters decided that."""

    items: int
    agreed: int  # All of the item's raters gave the label.
    disputed: int  # Some did.
    positive_clusters: int
    prevalence: float | None  # The share of an item's raters who gave it, averaged over all items.
    observed: float | None
    positive_agreement: Estimate
    cohen_kappa: Estimate
    fleiss_kappa: Estimate
    alpha: Estimate
    ac1: Estimate
    pairs: tuple[Pair, ...]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Agreement:
    items: int
    items_compared: int  # Those with two or more ratings.
    clusters: int
    ratings: int
    annotators: tuple[str, ...]
    multi_label: bool
    distance: str
    weights: str | None
    resamples: int
    seed: int
    overall: Overall
    pairs: tuple[Pair, ...]
    labels: dict[str, LabelAgreement]
    confusions: tuple[Confusion, ...]
    warnings: tuple[str, ...] = ()
    skipped: tuple[Skip, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return as_json(self)

    def label_frame(self) -> DataFrame:
        """A row a label. Each estimate takes three columns, such as `alpha`, `alpha_low` and `alpha_high`."""
        from pandas import DataFrame

        return DataFrame([flat(row) for row in self.labels.values()], index=list(self.labels)).rename_axis("label")

    def pair_frame(self) -> DataFrame:
        """A row a pair of raters."""
        from pandas import DataFrame

        return DataFrame([dict(zip(("first", "second"), p.annotators, strict=True)) | flat(p) for p in self.pairs])


def as_json(value: Any) -> Any:
    match value:
        case Estimate() | Skip():
            return value.as_json()
        case Confusion():
            return {"label": value.label, "other": value.other, "items": len(value.items)}
        case dict():
            return {key: as_json(part) for key, part in value.items()}
        case tuple() | list():
            return [as_json(part) for part in value]
        case Agreement() | Overall() | LabelAgreement() | Pair():
            return as_json(_parts(value))
    return value


def flat(row: Overall | LabelAgreement | Pair) -> dict[str, float | None]:
    """The numbers of a row, for a table."""
    cells: dict[str, float | None] = {}
    for name, value in _parts(row).items():
        if isinstance(value, Estimate):
            cells |= zip(Estimate.columns(name), value.cells, strict=True)
        elif not isinstance(value, tuple):
            cells[name] = value
    return cells


def _parts(row: Any) -> dict[str, Any]:
    """The fields, without the optional ones that were not asked for."""
    parts = ((field, getattr(row, field.name)) for field in fields(row))
    return {field.name: value for field, value in parts if value is not None or field.default is not None}
