"""A report's plots and tables, as files for a paper."""

from collections.abc import Sequence

from annotator.agreement.figures import RoundAgreement
from annotator.agreement.slices import Slice
from smellsort.agreement import LabelAgreement, forest_plot, trend_plot
from smellsort.agreement.report import flat
from smellsort.agreement.summary import label_table
from smellsort.errors import InputError
from smellsort.intervals import Estimate
from smellsort.tables import csv_bytes, latex_table, markdown_escape, markdown_table

FILE_NAMES = ("forest.svg", "forest.pdf", "trend.svg", "trend.pdf", "codes.csv", "codes.tex", "codes.md")


def agreement_file(figures: RoundAgreement, name: str, *, raters: Sequence[str] = ()) -> bytes:
    """`raters` narrows the forest plot to a pair."""
    if name not in FILE_NAMES:
        raise InputError(f"The files are {', '.join(FILE_NAMES)}.")
    stem, suffix = name.split(".")
    rows = [(figures.book[key].name, row) for key, row in figures.report.labels.items()]
    if stem == "forest":
        part = Slice(figures, raters=raters)
        return forest_plot([(code, _kappa(row, part)) for code, row in rows], file_format=suffix)
    if stem == "trend":
        series = [
            (figures.book[key].name, [report.labels[key].cohen_kappa for _, report in figures.trend])
            for key in figures.code_keys
        ]
        return trend_plot([round.name for round in figures.rounds], series, file_format=suffix)
    if suffix == "csv":
        numbers = {key: flat(row) for key, row in (figures.report.labels | figures.categories).items()}
        headers = ["key", "name", "basis", *next(iter(numbers.values()), ())]
        return csv_bytes(
            headers, ([key, figures.book[key].name, figures.basis, *row.values()] for key, row in numbers.items())
        )
    table = label_table(rows, heading="Code")
    caption = " ".join([f"Agreement on each code of {figures.version}, with 95% intervals.", *figures.caveats()])
    return (
        latex_table(*table, caption=caption)
        if suffix == "tex"
        else f"{markdown_table(*table)}\n{markdown_escape(caption)}\n"
    ).encode()


def _kappa(row: LabelAgreement, part: Slice) -> Estimate:
    if not part.raters:
        return row.cohen_kappa
    pair = part.pair_among(row.pairs)
    return pair.cohen_kappa if pair else Estimate.undefined("These two raters have no turn in common.")
