"""Agreement on a question that takes one answer: a choice among codes, or a step on a scale."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from smellsort.agreement.measure import measure
from smellsort.agreement.ratings import Rating, Ratings
from smellsort.agreement.report import Pair, as_json
from smellsort.codebook import Question
from smellsort.intervals import Estimate


@dataclass(frozen=True, slots=True)
class QuestionAgreement:
    """`confusion` has a row and a column for each of the question's codes.

    With two raters its rows are the first one's answers. With more it is symmetric, and counts pairs of raters.
    """

    question: Question
    items: int
    annotators: tuple[str, ...]
    observed: float | None
    cohen_kappa: Estimate
    alpha: Estimate  # Ordinal for a scale.
    weighted_kappa: Estimate | None  # For a scale, with quadratic weights.
    linear_weighted_kappa: Estimate | None
    pairs: tuple[Pair, ...]
    confusion: list[list[int]]
    warnings: tuple[str, ...]

    @property
    def confusion_note(self) -> str:
        if len(self.annotators) == 2:
            return "Rows are the answers of {}, and columns those of {}.".format(*self.annotators)
        return "Each cell counts the pairs of raters who gave those two answers, in either order."

    def as_json(self) -> dict[str, Any]:
        question, is_scale = self.question, self.question.choice == "scale"
        figures = ["items", "annotators", "observed", "cohen_kappa", "alpha", "pairs", "warnings"]
        figures += ["weighted_kappa", "linear_weighted_kappa"] if is_scale else []
        return {
            "name": question.name,
            "choice": question.choice,
            "unit": question.unit,
            "distance": "ordinal" if is_scale else "nominal",
            "weights": "quadratic" if is_scale else None,
            **{name: as_json(getattr(self, name)) for name in figures},
            "confusion": {"rows": list(question.codes), "columns": list(question.codes), "counts": self.confusion},
        }


def measure_question(ratings: Iterable[Rating], question: Question, *, unit: str = "item") -> QuestionAgreement:
    """Over the ratings that give the question exactly one answer."""
    answered = Ratings(
        rating._replace(labels=frozenset(answers), covered=None)
        for rating in ratings
        if len(answers := question.answers(rating.labels)) == 1
    )
    linear = None
    if question.choice == "scale":
        report = measure(answered, labels=(), order=question.codes, weights="quadratic", distance="ordinal", unit=unit)
        linear = measure(answered, labels=(), order=question.codes, weights="linear").overall.weighted_kappa
    else:
        report = measure(answered, labels=(), unit=unit)
    overall = report.overall
    return QuestionAgreement(
        question,
        report.items_compared,
        report.annotators,
        overall.observed,
        overall.cohen_kappa,
        overall.alpha,
        overall.weighted_kappa,
        linear,
        report.pairs,
        _confusion(answered, question),
        report.warnings,
    )


def _confusion(answered: Ratings, question: Question) -> list[list[int]]:
    answer = np.array([question.codes.index(key) for rating in answered.rows for key in rating.labels], dtype=np.int64)
    first, second = answered.layout.couples
    counts = np.zeros((len(question.codes),) * 2, dtype=np.int64)
    np.add.at(counts, (answer[first], answer[second]), 1)
    if len(answered.raters) > 2:
        counts += counts.T - np.diag(counts.diagonal())
    return counts.tolist()
