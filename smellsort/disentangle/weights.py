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
        "bias": -4.96,
        "code": 1.57,
        "statements": 1.37,
        "inline_code": 1.04,
        "code_in_prose": 1.67,
        "error_report": 1.01,
        "prompt_technologies": 2.04,
        "reply_technologies": 1.63,
        "prompt_programming": 0.61,
        "reply_programming": 1.58,
    },
    link={
        "bias": -1.16,
        "follows": 0.32,
        "same_topic": 2.06,
        "opens_on_topic": 1.35,
        "turns": -0.53,
        "few_terms": 0.44,
        "keeps_key_terms": 1.22,
        "same_subjects": 0.38,
        "known_words": 0.29,
        "new_subjects": -0.75,
        "new_code": -0.03,
        "other_language": 0.11,
        "leans_back": 0.35,
        "reply_leans_back": 0.7,
        "error_report": 0.47,
        "opens_task": -1.04,
        "look_up": -0.57,
        "nothing_shared": -0.95,
        "follows_on_topic": 1.57,
        "interrupts": -0.58,
        "longer_turns": 0.14,
        "same_identifiers": 1.0,
        "other_identifiers": -0.1,
        "same_key_terms": 1.0,
        "known_key_terms": 0.81,
        "refers_back": 0.32,
        "asks_afresh": -0.29,
        "terse": 0.11,
        "many_subjects": -0.49,
        "one_lacks_code": 0.23,
        "both_lack_code": 0.23,
        "fresh_starts": -0.75,
    },
)
