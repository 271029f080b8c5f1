"""Agreement in one call, from data frames or files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smellsort.agreement.distances import Distance
from smellsort.agreement.layouts import Choices
from smellsort.agreement.measure import measure
from smellsort.agreement.ratings import Ratings
from smellsort.agreement.reading import read_sheets
from smellsort.agreement.report import Agreement
from smellsort.agreement.sheets import Sheet, cell_text, file_sheet, frame_sheet
from smellsort.errors import InputError
from smellsort.intervals import RESAMPLES, SEED
from smellsort.tables.reading import TableSource

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    Source = DataFrame | Series | TableSource


def agreement(
    data: Source | Sequence[Source] | Mapping[str, Source],
    *,
    item: str | Sequence[str] = (),
    annotator: str = "",
    label: str = "",
    cluster: str = "",
    raters: Sequence[str] = (),
    separator: str = "",
    missing: Collection[str] = (),
    groups: Mapping[str, Collection[str]] | None = None,
    weights: Distance | None = None,
    distance: Distance | None = None,
    order: Sequence[object] | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Agreement:
    """Every coefficient, with 95% intervals, for a table of labels.

    `data` is a data frame or a file, with a row a rating or a column a rater; or a list of files or a dictionary by
    name, with one rater each. `item`, `annotator`, `label`, `cluster` and `raters` name columns that are not
    recognised. `groups` scores broader categories, `{category: labels}`, in place of the labels.
    """
    choices = Choices([item] if isinstance(item, str) and item else item, annotator, label, cluster, raters)
    names = list(map(str, data)) if isinstance(data, Mapping) else []
    table = read_sheets(_sheets(data, choices), choices, raters=names, separator=separator, missing=missing)
    report = measure(
        Ratings(row.grouped(groups) for row in table.ratings.rows) if groups else table.ratings,
        labels=list(groups) if groups else None,
        weights=weights,
        distance=distance,
        order=None if order is None else list(map(cell_text, order)),
        resamples=resamples,
        seed=seed,
    )
    return replace(report, warnings=(*table.warnings, *report.warnings), skipped=tuple(table.skipped))


def _sheets(data: Any, choices: Choices) -> list[Sheet]:
    if isinstance(data, Mapping):
        return [_sheet(source, choices, str(name)) for name, source in data.items()]
    sources = data if isinstance(data, list | tuple) else [data]
    if not sources:
        raise InputError("Give at least one table of labels.")
    # Files of one name in different folders are told apart by their paths.
    uses = Counter(Path(source).name for source in sources if isinstance(source, str | Path))
    is_ambiguous = max(uses.values(), default=0) > 1
    return [_sheet(source, choices, str(source) if is_ambiguous else "") for source in sources]


def _sheet(source: Any, choices: Choices, name: str) -> Sheet:
    if hasattr(source, "to_numpy"):
        return frame_sheet(source, name=name or "The data frame")
    return file_sheet(source, choices.header_hints(), name=name)
