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
        "bias": -4.97,
        "code": 1.71,
        "statements": 1.44,
        "inline_code": 0.82,
        "code_in_prose": 1.72,
        "error_report": 1.02,
        "prompt_technologies": 1.78,
        "reply_technologies": 1.74,
        "prompt_programming": 0.52,
        "reply_programming": 1.58,
    },
    link={
        "bias": -1.15,
        "follows": 0.23,
        "same_topic": 1.95,
        "opens_on_topic": 1.11,
        "turns": -0.91,
        "few_terms": 0.68,
        "keeps_key_terms": 1.5,
        "same_subjects": 0.34,
        "known_words": 0.49,
        "new_subjects": -0.68,
        "new_code": -0.18,
        "other_language": 0.19,
        "leans_back": 0.33,
        "reply_leans_back": 0.76,
        "error_report": 0.53,
        "opens_task": -1.09,
        "look_up": -0.81,
        "nothing_shared": -0.72,
        "follows_on_topic": 1.48,
        "interrupts": -0.51,
        "longer_turns": 0.28,
        "same_identifiers": 1.12,
        "other_identifiers": -0.06,
        "same_key_terms": 1.02,
        "known_key_terms": 0.77,
        "refers_back": 0.19,
        "asks_afresh": -0.43,
        "terse": 0.17,
        "many_subjects": -0.65,
        "one_lacks_code": 0.24,
        "both_lack_code": 0.23,
        "fresh_starts": -0.57,
    },
)
