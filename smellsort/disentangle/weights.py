"""How much each piece of evidence counts, in log-odds. `python -m benchmarks.disentangle --weights` fits them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    coding: Mapping[str, float]
    link: Mapping[str, float]


def log_odds(evidence: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(value * weights[name] for name, value in evidence.items())


def chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


FITTED = Weights(
    coding={
        "bias": -5.3,
        "code": 1.98,
        "statements": 0.66,
        "inline_code": 1.48,
        "code_in_prose": 2.05,
        "error_report": 0.49,
        "prompt_technologies": 2.95,
        "reply_technologies": 1.55,
        "prompt_programming": 0.38,
        "reply_programming": 1.95,
    },
    link={
        "bias": -2.45,
        "follows": 1.28,
        "same_topic": 5.45,
        "opens_on_topic": 4.96,
        "turns": -1.44,
        "few_terms": -1.48,
        "many_terms": -0.09,
        "known_words": 3.67,
        "new_subjects": -0.43,
        "new_code": -2.4,
        "shared_names": 0.68,
        "other_language": -0.73,
        "other_script": -0.74,
        "leans_back": 0.56,
        "reply_leans_back": 1.52,
        "error_report": 1.08,
        "opens_task": -1.66,
        "look_up": -1.15,
    },
)
