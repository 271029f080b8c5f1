"""How fast card sorts are analysed, and how often the interval of pair kappa covers the truth.

python -m benchmarks.cardsort [--studies 400]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from statistics import fmean
from unittest import mock

from sklearn.metrics import adjusted_rand_score

from smellsort.cardsort import Analysis, Sorts
from smellsort.cardsort.pair_kappa import pair_kappa
from smellsort.intervals import RESAMPLES
from tests.smellsort.cardsort.simulated import simulated_sorts

SIZES = [(15, 85, 5), (1000, 10, 60), (1000, 85, 60)]
DESIGNS = [(15, 5, 4), (50, 2, 7), (50, 3, 7), (200, 3, 20)]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def rand_indexes(sorts: Sorts) -> list[float]:
    return [adjusted_rand_score(first, second) for first, second in combinations(sorts.pile_numbers(), 2)]


def speed() -> None:
    print("cards sorters | CPU s: kappa with intervals, whole analysis, scikit-learn's values alone, times resamples")
    Analysis(simulated_sorts(0)).as_json()
    for cards, sorters, piles in SIZES:
        sorts = simulated_sorts(1, cards=cards, sorters=sorters, piles=piles, faithful=0.8)
        kappa, peer = cpu_seconds(partial(pair_kappa, sorts)), cpu_seconds(partial(rand_indexes, sorts))
        whole = cpu_seconds(Analysis(sorts).as_json)
        print(f"{cards:5} {sorters:7} | {kappa:6.2f} {whole:6.2f} {peer:6.2f} {peer * RESAMPLES:8.0f}")


def covered(studies: list[Sorts], truth: float) -> float:
    found = (pair_kappa(sorts).mean for sorts in studies)
    return fmean(
        kappa.low is not None and kappa.high is not None and kappa.low <= truth <= kappa.high for kappa in found
    )


def coverage(count: int) -> None:
    print(f"\ncards sorters true kappa | covered, of {count} studies: our interval, plain percentile interval")
    for faithful in (0.0, 0.8):
        # Two cards stay together for two sorters beyond chance only if all four placements follow the truth.
        truth = faithful**4
        for cards, sorters, piles in DESIGNS:
            design = {"cards": cards, "sorters": sorters, "piles": piles, "faithful": faithful}
            studies = [simulated_sorts(1000 + seed, **design) for seed in range(count)]
            with mock.patch("smellsort.cardsort.pair_kappa._narrowing", return_value=1.0):
                plain = covered(studies, truth)
            print(f"{cards:5} {sorters:7} {truth:10.2f} | {covered(studies, truth):6.1%} {plain:6.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=400)
    studies = parser.parse_args().studies
    speed()
    coverage(studies)
