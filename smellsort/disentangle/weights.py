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
        "bias": -5.22,
        "code": 1.49,
        "statements": 1.43,
        "inline_code": 1.31,
        "code_in_prose": 2.0,
        "error_report": 0.42,
        "prompt_technologies": 2.28,
        "reply_technologies": 1.92,
        "prompt_programming": 0.56,
        "reply_programming": 1.49,
    },
    link={
        "bias": -1.84,
        "follows": 0.91,
        "same_topic": 3.3,
        "opens_on_topic": 3.36,
        "turns": -0.65,
        "few_terms": -0.27,
        "keeps_key_terms": 2.34,
        "same_subjects": 1.73,
        "known_words": 2.13,
        "new_subjects": -0.89,
        "new_code": -1.16,
        "other_language": -0.66,
        "leans_back": 0.81,
        "reply_leans_back": 1.15,
        "error_report": 0.97,
        "opens_task": -1.33,
        "look_up": -0.39,
    },
)
