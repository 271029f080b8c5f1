"""A report as tables of text, for a terminal or a paper."""

from collections.abc import Iterable, Iterator, Sequence

from smellsort.agreement.questions import QuestionAgreement
from smellsort.agreement.report import Agreement, LabelAgreement, Pair
from smellsort.codebook import Codebook
from smellsort.figures import label
from smellsort.intervals import Estimate

TextTable = tuple[list[str], list[list[str]]]
_PAIRS_SHOWN = 45


def overall_figures(report: Agreement) -> list[tuple[str, Estimate]]:
    overall, mean = report.overall, ", mean over pairs" if len(report.annotators) > 2 else ""
    figures = [
        (f"Cohen's kappa{mean}", overall.cohen_kappa),
        ("Fleiss' kappa", overall.fleiss_kappa),
        (f"Krippendorff's alpha, {report.distance.replace('masi', 'MASI')}", overall.alpha),
        ("Gwet's AC1", overall.ac1),
        (f"Cohen's kappa, {report.weights} weights{mean}", overall.weighted_kappa),
        (f"Fleiss' kappa, {report.weights} weights", overall.weighted_fleiss_kappa),
        (f"Gwet's AC2, {report.weights} weights", overall.ac2),
    ]
    return [(name, estimate) for name, estimate in figures if estimate]


def label_table(rows: Iterable[tuple[str, LabelAgreement]], *, heading: str = "Label") -> TextTable:
    """The headers, and a line for each named row."""
    headers = [heading, "Rated", "Agreed", "Disputed", "Prevalence", "Raw", "Positive", "Cohen's κ", "Alpha", "AC1"]
    return headers, [
        [
            name,
            *(f"{count:,}" for count in (row.items, row.agreed, row.disputed)),
            *map(_percent, (row.prevalence, row.observed)),
            *map(_figure, (row.positive_agreement, row.cohen_kappa, row.alpha, row.ac1)),
        ]
        for name, row in rows
    ]


def question_table(rows: Iterable[QuestionAgreement]) -> TextTable:
    headers = ["Question", "Unit", "Rated", "Raw", "Cohen's κ", "Quadratic κ", "Linear κ", "Alpha (ordinal for scales)"]
    return headers, [
        [row.question.name, row.question.unit, f"{row.items:,}", _percent(row.observed)]
        + [_figure(e) if e else "" for e in (row.cohen_kappa, row.weighted_kappa, row.linear_weighted_kappa, row.alpha)]
        for row in rows
    ]


def confusion_table(row: QuestionAgreement, book: Codebook) -> TextTable:
    names = [book[key].name for key in row.question.codes]
    lines = [[name, *(f"{count:,}" for count in counts)] for name, counts in zip(names, row.confusion, strict=True)]
    return [row.question.name, *names], lines


def pair_table(pairs: Sequence[Pair]) -> TextTable:
    rows = [[" and ".join(p.annotators), f"{p.items:,}", _percent(p.observed), _figure(p.cohen_kappa)] for p in pairs]
    return ["Raters", "Rated by both", "Raw", "Cohen's κ"], rows


def as_text(report: Agreement, *more: TextTable) -> str:
    head = (
        f"Items: {report.items:,}, of which {report.items_compared:,} have two or more ratings. "
        f"Raters: {len(report.annotators):,}. Intervals are 95%."
    )
    figures = [[name, str(estimate), estimate.reason] for name, estimate in overall_figures(report)]
    whole = "Whole label sets" if report.multi_label else "Overall"
    tables = [
        ([whole, "", ""], [["Raw agreement", _percent(report.overall.observed), ""], *figures]),
        label_table(report.labels.items()),
        *more,
        *([pair_table(report.pairs)] if 1 < len(report.pairs) <= _PAIRS_SHOWN else []),
    ]
    return "\n\n".join([head, *("\n".join(aligned(*table)) for table in tables if table[1])])


def aligned(headers: list[str], rows: list[list[str]]) -> Iterator[str]:
    lines = [[label(cell, width=120) for cell in row] for row in [headers, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _figure(estimate: Estimate) -> str:
    return f"{estimate} (no interval)" if estimate.value is not None and estimate.low is None else str(estimate)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"
