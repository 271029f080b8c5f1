"""Fits the weights of the `rules` detector, and tells what each signal is worth on chats that it was not fitted on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from smellsort.detection import Detection
from smellsort.detection.gold import GoldSession, grouped_folds
from smellsort.detection.rules import COVERED, RulesDetector
from smellsort.detection.rules.exchange import read_exchanges
from smellsort.detection.rules.weights import CHECKS
from smellsort.disentangle.weights import chance, log_odds

FOLDS = 5
INVERSE_RIDGE = {CHECKS: 1.0} | dict.fromkeys(COVERED, 3.0)


class Example(NamedTuple):
    evidence: Mapping[str, float]
    is_smell: bool
    family: str


def examples_of(gold: Sequence[GoldSession]) -> dict[str, list[Example]]:
    """By regression. A rule that fires twice on a turn gives one example."""
    examples = defaultdict(list)
    for each in gold:
        suspicions = RulesDetector().suspicions(read_exchanges(each.session))
        for cell, seen in {(now.number, seen.code): seen for now, seen in suspicions}.items():
            if cell in each.labels:
                example = Example(seen.evidence, each.labels[cell], each.family)
                examples[seen.code if seen.code in COVERED else CHECKS].append(example)
    return examples


def fit_weights(examples: Mapping[str, list[Example]]) -> dict[str, dict[str, float]]:
    return {name: _fit(own, _signals(own), INVERSE_RIDGE[name]) for name, own in examples.items()}


def cross_validated(gold: Sequence[GoldSession]) -> dict[str, Detection]:
    examples, fold_of = examples_of(gold), grouped_folds(gold, FOLDS, seed=1)
    detections = {}
    for fold in range(FOLDS):
        weights = {
            name: _fit([each for each in own if fold_of[each.family] != fold], _signals(own), INVERSE_RIDGE[name])
            for name, own in examples.items()
        }
        detector = RulesDetector(weights=weights)
        detections |= {each.session.id: detector.detect(each.session) for each in gold if fold_of[each.family] == fold}
    return detections


def worth(gold: Sequence[GoldSession]) -> Iterator[tuple[str, str, int, int, str]]:
    """Each signal's smells and cases, and how much the cross-validated log loss rises without it."""
    fold_of = grouped_folds(gold, FOLDS, seed=1)

    def loss(name: str, own: list[Example], signals: list[str]) -> float:
        total = 0.0
        for fold in range(FOLDS):
            rest = [each for each in own if fold_of[each.family] != fold]
            weights = defaultdict(float, _fit(rest, signals, INVERSE_RIDGE[name]))
            for each in (each for each in own if fold_of[each.family] == fold):
                odds = weights["bias"] + log_odds(each.evidence, weights)
                total -= np.log(chance(odds if each.is_smell else -odds))
        return total

    for name, own in examples_of(gold).items():
        signals = _signals(own)
        whole = loss(name, own, signals)
        for signal in signals:
            cases = [each.is_smell for each in own if each.evidence.get(signal)]
            without = loss(name, own, [other for other in signals if other != signal])
            yield name, signal, sum(cases), len(cases), f"{without - whole:+.1f}"


def _signals(examples: list[Example]) -> list[str]:
    return list(dict.fromkeys(name for each in examples for name in each.evidence))


def _fit(examples: list[Example], signals: list[str], inverse_ridge: float) -> dict[str, float]:
    rows = [[float(each.evidence.get(name, 0)) for name in signals] for each in examples]
    model = LogisticRegression(C=inverse_ridge, solver="newton-cholesky").fit(
        rows, [each.is_smell for each in examples]
    )
    weights = zip(["bias", *signals], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights}
