"""An evaluation's scores as rows, for its page, its files and the terminal."""

from collections.abc import Iterator
from typing import Any

from detectors.evaluations.scoring import raters_agreement, raters_are_models
from detectors.models import Evaluation
from smellsort.intervals import Estimate

FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1", "kappa": "Kappa", "baseline_f1": "Always-yes F1"}
FEW = 10


def score_rows(evaluation: Evaluation, part: str) -> list[dict[str, Any]]:
    """A row a code, then the micro average. `part` is `headline` or `all`."""
    scores, raters = evaluation.result[part], raters_agreement(evaluation)
    rows = [
        code | scores["codes"][code["key"]] | {"raters": raters.get(code["key"], [])}
        for code in evaluation.profile["codes"]
        if code["key"] in scores["codes"]
    ]
    micro = {"key": "", "name": "All codes (micro)", "not_covered": "", "raters": []} | scores["micro"]
    return [
        row | {"figures": [row[name] for name in FIGURES], "is_few": row["support"] < FEW} for row in (*rows, micro)
    ]


def main_part(evaluation: Evaluation) -> str:
    return "headline" if evaluation.result["headline"] else "all"


def printed(evaluation: Evaluation) -> tuple[list[str], list[list[Any]]]:
    raters = "Model raters'" if raters_are_models(evaluation) else "Raters'"
    headers = ["Smell", "Support", *FIGURES.values(), f"{raters} F1", f"{raters} kappa"]
    return headers, [
        [row["name"], row["support"]]
        + ["not covered" if row["not_covered"] else shown(figure) for figure in row["figures"]]
        + ["; ".join(shown(each[name]) for each in row["raters"]) for name in ("f1", "kappa")]
        for row in score_rows(evaluation, main_part(evaluation))
    ]


def spreadsheet(evaluation: Evaluation) -> tuple[list[str], Iterator[list[Any]]]:
    counts = ["support", "hits", "false_alarms", "misses", "unscored"]
    rows = (
        [part, row["key"] or "micro", row["not_covered"], *(row[name] for name in counts)]
        + [cell for figure in row["figures"] for cell in Estimate(**figure).cells]
        for part in ("headline", "all")
        if evaluation.result[part]
        for row in score_rows(evaluation, part)
    )
    return ["sessions", "smell", "not_covered", *counts, *Estimate.columns(*FIGURES)], rows


def shown(figure: dict[str, Any]) -> str:
    return "–" if figure["value"] is None else str(Estimate(**figure))
