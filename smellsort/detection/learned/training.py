"""Fitting the regressions, choosing their thresholds, and cross-validation grouped by conversation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smellsort.codebook import Code, Codebook
from smellsort.detection.gold import GoldSession, grouped_folds
from smellsort.detection.learned.detector import LearnedDetector
from smellsort.detection.learned.features import WIDTH, Features, session_features
from smellsort.detection.learned.model import Classifier, Model
from smellsort.detection.protocol import Detection
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted

LEAST_EXAMPLES = 5
_LEAST_CONVERSATIONS = 3
_LEAST_TO_VALIDATE = 5
_INNER_FOLDS = 3

Rows = dict[str, list[Features]]
Heartbeat = Callable[[], object]


class _Case(NamedTuple):
    row: Features
    is_present: bool
    family: str


def train(
    gold: Sequence[GoldSession], codebook: Codebook, *, live: bool = False, seed: int = 1, on_step: Heartbeat = int
) -> Model:
    """Fits on the `train` split and chooses thresholds on `validation`. The test split is never read."""
    used = [each for each in gold if each.split in ("train", "validation")]
    model = _train(used, _rows(used, live, on_step), codebook, live, seed, on_step)
    if not model.classifiers:
        closest = max(codebook.labels, key=lambda code: _positives(used, code.key))
        raise RefusedError(
            f"No code has enough examples in the training split. The commonest is “{closest.name}”. "
            f"{model.not_covered[closest.key]} Label more, or use `rules`."
        )
    return model


def cross_validate(
    gold: Sequence[GoldSession],
    codebook: Codebook,
    *,
    folds: int = 5,
    live: bool = False,
    seed: int = 1,
    on_step: Heartbeat = int,
) -> dict[str, Detection]:
    """Each session as judged by a model that never saw its conversation, in fitting or in choosing thresholds."""
    conversations = len({each.family for each in gold})
    if not 2 <= folds <= conversations:
        raise InputError(f"The number of folds must be from 2 to {conversations}, the number of conversations.")
    rows, fold_of = _rows(gold, live, on_step), grouped_folds(gold, folds, seed)
    detections = {}
    for fold in range(folds):
        others = [replace(each, split="train") for each in gold if fold_of[each.family] != fold]
        detector = LearnedDetector(_train(others, rows, codebook, live, seed, on_step))
        for session in (each.session for each in gold if fold_of[each.family] == fold):
            detections[session.id] = detector.judge(session, rows[session.id])
    return detections


def _positives(gold: Sequence[GoldSession], code: str) -> int:
    training = (each for each in gold if each.split == "train")
    return sum(is_present for each in training for (_, key), is_present in each.labels.items() if key == code)


def _rows(gold: Sequence[GoldSession], live: bool, on_step: Heartbeat) -> Rows:
    rows = {}
    for each in gold:
        rows[each.session.id] = session_features(each.session, live=live)
        on_step()
    return rows


def _train(
    gold: Sequence[GoldSession], rows: Rows, codebook: Codebook, live: bool, seed: int, on_step: Heartbeat
) -> Model:
    training, validation = ([each for each in gold if each.split == split] for split in ("train", "validation"))
    fold_of = grouped_folds(training, _INNER_FOLDS, seed)
    classifiers, not_covered = {}, {}
    for code in codebook.labels:
        cases = _cases(training, rows, code.key)
        if shortage := _shortage(cases):
            not_covered[code.key] = shortage
        else:
            classifiers[code.key] = _with_threshold(code, cases, _cases(validation, rows, code.key), fold_of)
        on_step()
    trained_on = frozenset(each.session.conversation_id for each in gold)
    return Model(classifiers, not_covered, trained_on, live, seed, codebook.questions)


def _cases(gold: Sequence[GoldSession], rows: Rows, code: str) -> list[_Case]:
    return [
        _Case(row, each.labels[row.turn, code], each.family)
        for each in gold
        for row in rows[each.session.id]
        if (row.turn, code) in each.labels
    ]


def _shortage(cases: list[_Case]) -> str:
    positives = [case.family for case in cases if case.is_present]
    negatives = len(cases) - len(positives)
    if min(len(positives), negatives) >= LEAST_EXAMPLES and len(set(positives)) >= _LEAST_CONVERSATIONS:
        return ""
    return (
        f"Too few examples to train on: {len(positives)} with it, from {counted(len(set(positives)), 'conversation')}, "
        f"and {negatives} without. It takes {LEAST_EXAMPLES} of each, "
        f"those with it from at least {_LEAST_CONVERSATIONS} conversations."
    )


def _with_threshold(code: Code, cases: list[_Case], validation: list[_Case], fold_of: dict[str, int]) -> Classifier:
    fitted = _fit(code, cases)
    held_out = [(fitted.probability(case.row), case.is_present) for case in validation]
    source = "the validation split"
    if sum(case.is_present for case in validation) < _LEAST_TO_VALIDATE:
        # A threshold set by two or three examples is noise, so held-out parts of the training data join them.
        source = "the validation split and held-out training folds" if validation else "held-out training folds"
        for fold in range(_INNER_FOLDS):
            rest = [case for case in cases if fold_of[case.family] != fold]
            if len({case.is_present for case in rest}) == 2:
                inner = _fit(code, rest)
                held_out += [(inner.probability(c.row), c.is_present) for c in cases if fold_of[c.family] == fold]
    return replace(fitted, threshold=_best_threshold(held_out), threshold_from=source)


def _fit(code: Code, cases: list[_Case]) -> Classifier:
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    rows = [case.row for case in cases]
    starts = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
    columns = np.concatenate([row.columns for row in rows]).astype(np.int32)
    matrix = csr_array((np.concatenate([row.values for row in rows]), columns, starts), shape=(len(rows), WIDTH))
    matrix.sum_duplicates()
    labels = [case.is_present for case in cases]
    # The dual solver suits few rows with many columns, and starts no threads, which here cost ten times the work.
    regression = LogisticRegression(
        class_weight="balanced", solver="liblinear", dual=True, max_iter=5000, random_state=0
    )
    regression.fit(matrix, labels)
    weights, intercept = regression.coef_[0].round(4), float(regression.intercept_[0])
    return Classifier(weights, intercept, 0.5, "", sum(labels), code.applies_to, code.needs_earlier_turn)


def _best_threshold(held_out: list[tuple[float, bool]]) -> float:
    """That with the best F1, midway between the last case that it lets in and the first that it keeps out."""
    if not any(is_present for _, is_present in held_out):
        return 0.5
    ranked = sorted(held_out, key=lambda case: (-case[0], case[1]))
    hits = np.cumsum([is_present for _, is_present in ranked])
    best = int(np.argmax(hits / (np.arange(1, len(ranked) + 1) + hits[-1])))
    return (ranked[best][0] + (ranked[best + 1][0] if best + 1 < len(ranked) else 0)) / 2
