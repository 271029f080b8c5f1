"""How often the prevalence table's 95% intervals hold the truth, over simulated studies.

Run as `python -m benchmarks.prevalence_coverage`. Each study has 3,000 conversations of 1 to 7 turns from two models,
whose smells cluster within conversations. The detector finds 60% of the smells and flags 4% of the clean turns. About
300 conversations are labelled, those of the rarer model with three times the chance.
"""

from collections import Counter

import numpy as np

from smellsort.detection.prevalence import Units, distribution
from smellsort.intervals import Estimate

CONVERSATIONS = 3000
SHARE_OF_B = 0.25
# Model B has this many times the smells of model A.
RATIO = 1.5


def study(rate: float, random: np.random.Generator) -> dict[str, tuple[Estimate | None, float]]:
    """Each figure with its true value, for a rate of model A."""
    is_b = random.random(CONVERSATIONS) < SHARE_OF_B
    mean = np.where(is_b, rate * RATIO, rate)
    proneness = random.beta(4 * mean, 4 * (1 - mean))
    chance = np.where(is_b, 0.2, 0.2 / 3)
    conversation = np.arange(CONVERSATIONS).repeat(random.integers(1, 8, CONVERSATIONS))
    truth = random.random(len(conversation)) < proneness[conversation]
    found = random.random(len(conversation)) < np.where(truth, 0.6, 0.04)
    groups, drawn = np.where(is_b, "B", "A")[conversation], (random.random(CONVERSATIONS) < chance)[conversation]

    def sample(values: np.ndarray) -> Units:
        return Units(conversation[drawn], groups[drawn], 1 / chance[conversation][drawn], values[drawn, None])

    everything = Units(conversation, groups, np.ones(len(conversation)), found[:, None] * 1.0)
    ((labelled, labelled_b),) = distribution(sample(truth * 1.0), ["B"])
    ((detected, detected_b),) = distribution(everything, ["B"], errors=sample(truth * 1.0 - found))
    overall, gap = rate * (1 + SHARE_OF_B * (RATIO - 1)), rate * (RATIO - 1)
    return {
        "labels": (labelled.raw, overall),
        "labels, difference": (labelled_b.difference, gap),
        "raw detector": (detected.raw, overall),
        "corrected": (detected.corrected, overall),
        "corrected, difference": (detected_b.corrected_difference, gap),
    }


def coverage(rate: float, studies: int) -> dict[str, float]:
    random = np.random.default_rng(1)
    covered: Counter[str] = Counter()
    for _ in range(studies):
        for name, (estimate, truth) in study(rate, random).items():
            if estimate and estimate.low is not None and estimate.high is not None:
                covered[name] += estimate.low <= truth <= estimate.high
    return {name: count / studies for name, count in covered.items()}


if __name__ == "__main__":
    for rate in (0.005, 0.02, 0.25):
        print(f"rate {rate:.1%}:", "; ".join(f"{name} {share:.1%}" for name, share in coverage(rate, 2000).items()))
