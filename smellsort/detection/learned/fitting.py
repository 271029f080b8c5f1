"""The ways in which one code can be fitted, from the simplest on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smellsort.codebook import Code
from smellsort.detection.learned.features import SIGNALS, WIDTH, Features
from smellsort.detection.learned.forest import Forest
from smellsort.detection.learned.model import Classifier, Method
from smellsort.detection.protocol import THRESHOLD
from smellsort.detection.rules import COVERED

METHOD_NAMES: dict[Method, str] = {
    "rule": "the rule alone",
    "signals": "a regression on the signals",
    "trees": "extra trees on the signals",
    "words": "a regression on the signals and words",
}
# Low, so that the doubts reach down to about a fifth of the turns, which is what ranking them takes.
_MIN_DOUBT = 0.05


class Case(NamedTuple):
    row: Features
    is_present: bool
    family: str


def methods_for(code: Code) -> list[Method]:
    return [method for method in METHOD_NAMES if method != "rule" or code.key in COVERED]


def fit(method: Method, code: Code, cases: Sequence[Case], seed: int) -> Classifier:
    from scipy.sparse import csr_array
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.linear_model import LogisticRegression

    rows, labels = [case.row for case in cases], [case.is_present for case in cases]
    unfitted = Classifier(
        np.zeros(WIDTH),
        0.0,
        THRESHOLD,
        "",
        sum(labels),
        code.applies_to,
        code.needs_earlier_turn,
        method,
        min_doubt=_MIN_DOUBT,
    )
    if method == "rule":
        return replace(unfitted, rule=code.key)
    if method == "trees":
        trees = ExtraTreesClassifier(60, min_samples_leaf=3, max_leaf_nodes=64, random_state=seed % 2**32)
        return replace(unfitted, forest=Forest.of(trees.fit([row.signals for row in rows], labels)))
    starts = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
    columns = np.concatenate([row.columns for row in rows]).astype(np.int32)
    matrix = csr_array((np.concatenate([row.values for row in rows]), columns, starts), shape=(len(rows), WIDTH))
    matrix.sum_duplicates()
    width, inverse_ridge = (WIDTH, 10.0) if method == "words" else (len(SIGNALS), 1.0)
    # This solver starts no threads, which here cost ten times the work. Unless scaled, its intercept is shrunk too.
    regression = LogisticRegression(C=inverse_ridge, solver="liblinear", intercept_scaling=10, random_state=0)
    regression.fit(matrix[:, :width], labels)
    weights = np.pad(regression.coef_[0].round(4), (0, WIDTH - width))
    return replace(unfitted, weights=weights, intercept=float(regression.intercept_[0]))
