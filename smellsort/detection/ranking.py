"""What a detector's scores are worth as an order, and where to cut that order."""

from collections.abc import Sequence

import numpy as np

from smellsort.intervals import Floats

# A score, and whether the smell was there.
Scored = tuple[float, bool]


def curve(cases: Sequence[Scored]) -> tuple[Floats, Floats, Floats]:
    """Each threshold from the highest down, with its hits and its findings. It lies midway between two scores."""
    scores, places = np.unique([-score for score, _ in cases], return_inverse=True)
    hits = np.bincount(places, [is_present for _, is_present in cases]).cumsum()
    return -(scores + np.append(scores[1:], 0)) / 2, hits, np.bincount(places).cumsum().astype(float)


def top_fifth(cases: Sequence[Scored]) -> float:
    """The share of the smells that reading the top fifth finds. Equal scores are read in random order."""
    _, hits, findings = curve(cases)
    return float(np.interp(len(cases) / 5, [0, *findings], [0, *hits]) / hits[-1]) if hits[-1] else float("nan")


def average_precision(cases: Sequence[Scored]) -> float:
    _, hits, findings = curve(cases)
    return float(np.diff(hits, prepend=0) @ (hits / findings) / hits[-1]) if hits[-1] else 0.0


def f1_at(cases: Sequence[Scored], threshold: float) -> float:
    hits = sum(is_present for score, is_present in cases if score >= threshold)
    return 2 * hits / (sum((score >= threshold) + is_present for score, is_present in cases) or 1)


def best_threshold(cases: Sequence[Scored]) -> float:
    """That with the best F1."""
    thresholds, hits, findings = curve(cases)
    return float(thresholds[np.argmax(hits / (findings + hits[-1]))])


def stretched(score: float, threshold: float) -> float:
    """The score on a scale whose middle is the threshold, so that 0.5 divides findings from doubts for every code."""
    threshold = min(max(threshold, 1e-6), 1 - 1e-6)
    if score < threshold:
        return score / threshold / 2
    return 0.5 + (score - threshold) / (1 - threshold) / 2
