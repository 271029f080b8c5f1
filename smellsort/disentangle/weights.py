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
        "bias": -5.32,
        "code": 2.07,
        "statements": 0.68,
        "inline_code": 1.49,
        "code_in_prose": 2.08,
        "error_report": 0.52,
        "prompt_technologies": 2.83,
        "reply_technologies": 1.42,
        "prompt_programming": 0.22,
        "reply_programming": 2.06,
    },
    link={
        "bias": -3.0,
        "follows": 1.19,
        "same_topic": 5.41,
        "opens_on_topic": 4.64,
        "turns": -1.14,
        "few_terms": -1.48,
        "many_terms": -0.18,
        "known_words": 3.74,
        "new_subjects": -0.34,
        "new_code": -2.5,
        "shared_names": 0.79,
        "other_language": -0.69,
        "other_script": -0.52,
        "leans_back": 1.08,
        "reply_leans_back": 1.34,
        "error_report": 1.48,
        "opens_task": -1.76,
    },
)
