"""A report's plots and tables, as files for a paper."""

from collections.abc import Sequence

from annotator.agreement.figures import RoundAgreement
from annotator.agreement.slices import Slice
from smellsort.agreement import LabelAgreement, forest_plot, trend_plot
from smellsort.agreement.report import flat
from smellsort.agreement.summary import confusion_table, label_table, question_table
from smellsort.errors import InputError
from smellsort.intervals import Estimate
from smellsort.tables import csv_bytes, latex_table, markdown_escape, markdown_table

FILE_NAMES: tuple[str, ...] = (
    "forest.svg",
    "forest.pdf",
    "trend.svg",
    "trend.pdf",
    "codes.csv",
    "codes.tex",
    "codes.md",
)
FILE_NAMES += ("questions.csv", "questions.tex")


def agreement_file(figures: RoundAgreement, name: str, *, raters: Sequence[str] = ()) -> bytes:
    """`raters` narrows the forest plot to a pair."""
    if name not in FILE_NAMES:
        raise InputError(f"The files are {', '.join(FILE_NAMES)}.")
    stem, suffix = name.split(".")
    rows = [(figures.book[key].name, row) for key, row in figures.report.labels.items()]
    if stem == "questions":
        return _questions_csv(figures) if suffix == "csv" else _questions_latex(figures).encode()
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


def _questions_csv(figures: RoundAgreement) -> bytes:
    names = ("cohen_kappa", "weighted_kappa", "linear_weighted_kappa", "alpha")
    rows = (
        [key, row.question.name, row.question.choice, row.question.unit, figures.basis, row.items, row.observed]
        + [number for name in names for number in (getattr(row, name) or Estimate(None)).cells]
        for key, row in figures.questions.items()
    )
    return csv_bytes(["key", "name", "choice", "unit", "basis", "items", "observed", *Estimate.columns(*names)], rows)


def _questions_latex(figures: RoundAgreement) -> str:
    rows = figures.questions.values()
    caption = " ".join([f"Agreement on each question of {figures.version}, with 95% intervals.", *figures.caveats()])
    confusions = (latex_table(*confusion_table(row, figures.book), caption=row.confusion_note) for row in rows)
    return "\n".join([latex_table(*question_table(rows), caption=caption), *confusions])


def _kappa(row: LabelAgreement, part: Slice) -> Estimate:
    if not part.raters:
        return row.cohen_kappa
    pair = part.pair_among(row.pairs)
    return pair.cohen_kappa if pair else Estimate.undefined("These two raters have no turn in common.")
