"""A trained model and its file, which is plain JSON: loading one runs no code."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from smellsort.codebook import AppliesTo, Question
from smellsort.detection.learned import features
from smellsort.detection.learned.features import Features
from smellsort.errors import InputError
from smellsort.intervals import Floats

_FORMAT = "smellsort-learned"


@dataclass(frozen=True, slots=True)
class Classifier:
    """One code's regression. `threshold_from` names the held-out data on which the threshold was chosen."""

    weights: Floats
    intercept: float
    threshold: float
    threshold_from: str
    positives: int
    applies_to: AppliesTo
    needs_earlier_turn: bool

    def contributions(self, row: Features) -> Floats:
        return self.weights[row.columns] * row.values

    def probability(self, row: Features) -> float:
        return float(0.5 + 0.5 * np.tanh((self.contributions(row).sum() + self.intercept) / 2))


@dataclass(frozen=True, slots=True)
class Model:
    classifiers: dict[str, Classifier]
    not_covered: dict[str, str]
    trained_on: frozenset[str]
    live: bool
    seed: int
    questions: tuple[Question, ...] = ()

    def to_bytes(self) -> bytes:
        classifiers = {
            code: asdict(each) | {"weights": [[int(at), float(each.weights[at])] for at in each.weights.nonzero()[0]]}
            for code, each in self.classifiers.items()
        }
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
            version = saved["features"]
            model = cls(
                {code: _classifier(each) for code, each in saved["classifiers"].items()},
                dict(saved["not_covered"]),
                frozenset(map(str, saved["trained_on"])),
                bool(saved["live"]),
                int(saved["seed"]),
                tuple(Question(**each | {"codes": tuple(each["codes"])}) for each in saved.get("questions", ())),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{name} is not a model that `smellsort train` saved, or is damaged.") from None
        if version != features.VERSION:
            raise InputError(f"{name} was saved by a version of Smellsort with other features. Train it again.")
        return model


def _classifier(saved: dict[str, Any]) -> Classifier:
    weights = np.zeros(features.WIDTH)
    for column, weight in saved["weights"]:
        weights[column] = weight
    numbers: dict[str, Any] = {name: float(saved[name]) for name in ("intercept", "threshold")}
    numbers["weights"] = weights
    return Classifier(**saved | numbers)
