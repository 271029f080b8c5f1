"""How often the 95% interval of a code's kappa holds the true value, beside one that resamples single turns.

Run as `python -m benchmarks.kappa_coverage`. In the simulated studies a smell that appears in a conversation recurs
in it, and a rater who misses it once misses it throughout.
"""

import numpy as np
from sklearn.metrics import cohen_kappa_score

from smellsort.agreement import Rating, Ratings, measure_label

STUDIES, TURNS = 400, 6
ANSWERS = (frozenset[str](), frozenset(["smell"]))


def study(random: np.random.Generator, conversations: int, share: float) -> np.ndarray:
    """Marks by rater, conversation and turn, where `share` of the conversations have the smell."""
    has_smell = (random.random((conversations, 1)) < share) & (random.random((conversations, TURNS)) < 0.7)
    is_noticed = random.random((2, conversations, 1)) < 0.8
    return (has_smell & is_noticed) | (random.random((2, conversations, TURNS)) < 0.005)


def holds(marks: np.ndarray, truth: float, *, by_conversation: bool) -> bool | None:
    """None where the interval is withheld."""
    ratings = Ratings(
        Rating((conversation, turn), str(rater), ANSWERS[int(mark)], conversation if by_conversation else None)
        for (rater, conversation, turn), mark in np.ndenumerate(marks)
    )
    kappa = measure_label(ratings, "smell").cohen_kappa
    return None if kappa.low is None or kappa.high is None else kappa.low <= truth <= kappa.high


def main() -> None:
    random = np.random.default_rng(1)
    print("conversations  with the smell  true kappa  by conversation  by turn")
    for conversations, share in ((200, 0.25), (200, 0.1), (200, 0.025)):
        truth = cohen_kappa_score(*study(random, 500_000, share).reshape(2, -1))
        studies = [study(random, conversations, share) for _ in range(STUDIES)]
        outcomes = ([holds(marks, truth, by_conversation=way) for marks in studies] for way in (True, False))
        ours, naive = (np.mean([outcome for outcome in way if outcome is not None]) for way in outcomes)
        print(f"{conversations:13}  {conversations * share:14.0f}  {truth:10.2f}  {ours:15.1%}  {naive:7.1%}")


if __name__ == "__main__":
    main()
