"""A trained model and its file, which is plain JSON: loading one runs no code."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from smellsort.codebook import AppliesTo, Question
from smellsort.detection.learned import features
from smellsort.detection.learned.features import Features
from smellsort.detection.learned.forest import Forest
from smellsort.errors import InputError
from smellsort.intervals import Floats

_FORMAT = "smellsort-learned"


Method = Literal["rule", "signals", "trees", "words"]


@dataclass(frozen=True, slots=True)
class HeldOut:
    """How a code did on conversations that it was not fitted on. Its method and threshold were chosen on them."""

    f1: float
    baseline_f1: float
    top_fifth: float
    beats_baseline: bool


@dataclass(frozen=True, slots=True)
class Classifier:
    """One code's model. `threshold_from` names the held-out data on which the threshold was chosen.

    The defaults are those of a model that was saved with the features of version 1.
    """

    weights: Floats
    intercept: float
    threshold: float
    threshold_from: str
    positives: int
    applies_to: AppliesTo
    needs_earlier_turn: bool
    method: Method = "words"
    rule: str = ""
    forest: Forest | None = None
    min_doubt: float = 0.35
    held_out: HeldOut | None = None

    def contributions(self, row: Features) -> Floats:
        if self.forest:
            return np.concatenate([self.forest.walk(row.signals)[1], np.zeros(len(row.words))])
        return self.weights[row.columns] * row.values

    def probability(self, row: Features) -> float:
        if self.forest:
            return self.forest.walk(row.signals)[0]
        if self.rule:
            return row.by_rules[self.rule].score if self.rule in row.by_rules else 0.0
        return float(0.5 + 0.5 * np.tanh((self.contributions(row).sum() + self.intercept) / 2))

    def as_json(self) -> dict[str, Any]:
        weights = [[int(at), float(self.weights[at])] for at in self.weights.nonzero()[0]]
        return asdict(self) | {"weights": weights, "forest": self.forest and self.forest.as_json()}


@dataclass(frozen=True, slots=True)
class Model:
    classifiers: dict[str, Classifier]
    not_covered: dict[str, str]
    trained_on: frozenset[str]
    live: bool
    seed: int
    questions: tuple[Question, ...] = ()

    def to_bytes(self) -> bytes:
        classifiers = {code: each.as_json() for code, each in self.classifiers.items()}
        head = {"format": _FORMAT, "features": features.VERSION, "live": self.live, "seed": self.seed}
        body = {"not_covered": self.not_covered, "trained_on": sorted(self.trained_on), "classifiers": classifiers}
        asked = {"questions": list(map(asdict, self.questions))} if self.questions else {}
        return json.dumps(head | body | asked, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "The file") -> "Model":
        try:
            saved = json.loads(content)
            if saved["format"] != _FORMAT:
                raise ValueError(saved["format"])
            if saved["features"] not in features.SIGNALS_BY_VERSION:
                raise InputError(f"{name} was saved by a newer version of Smellsort. Upgrade, or train it again.")
            signals = features.SIGNALS_BY_VERSION[saved["features"]]
            return cls(
                {code: _classifier(each, signals) for code, each in saved["classifiers"].items()},
                dict(saved["not_covered"]),
                frozenset(map(str, saved["trained_on"])),
                bool(saved["live"]),
                int(saved["seed"]),
                tuple(Question(**each | {"codes": tuple(each["codes"])}) for each in saved.get("questions", ())),
            )
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{name} is not a model that `smellsort train` saved, or is damaged.") from None


def _classifier(saved: dict[str, Any], signals: int) -> Classifier:
    """The words' columns follow the signals, of which an older model has fewer."""
    weights = np.zeros(features.WIDTH)
    for column, weight in saved["weights"]:
        weights[column if column < signals else column - signals + len(features.SIGNALS)] = weight
    parts: dict[str, Any] = {
        name: float(saved[name]) for name in ("intercept", "threshold", "min_doubt") if name in saved
    }
    parts["weights"] = weights
    parts["forest"] = Forest.from_json(saved["forest"]) if saved.get("forest") else None
    parts["held_out"] = HeldOut(**saved["held_out"]) if saved.get("held_out") else None
    return Classifier(**saved | parts)
