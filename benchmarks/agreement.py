"""Every coefficient with its interval for 100,000 ratings, in memory and in a file, beside a loop over scikit-learn.

Run as `python -m benchmarks.agreement`. Times are CPU seconds, the median of three runs, with libraries loaded.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score
from threadpoolctl import threadpool_limits

from smellsort.agreement import NO_LABEL, Rating, Ratings, agreement, measure
from smellsort.agreement.layouts import Choices
from smellsort.agreement.reading import read_sheets
from smellsort.agreement.sheets import file_sheet
from smellsort.intervals import RESAMPLES

RATINGS = 100_000
BASELINE_RESAMPLES = 50


def ratings(*, raters: int, each: int, labels: int, as_sets: bool = False) -> pd.DataFrame:
    """Noisy raters, `each` to an item. Label sets come as turns of conversations, about five to one."""
    random, items = np.random.default_rng(1), RATINGS // each
    item = np.arange(items).repeat(each)
    rater = random.random((items, raters)).argsort(axis=1)[:, :each].ravel()
    frame = pd.DataFrame({"item": item, "annotator": rater})
    if not as_sets:
        truth, noise = random.integers(labels, size=items)[item], random.integers(labels, size=RATINGS)
        return frame.assign(label=np.where(random.random(RATINGS) < 0.8, truth, noise))
    rates = np.geomspace(0.15, 0.01, labels)
    truth, noise = (random.random((items, labels)) < rates)[item], random.random((RATINGS, labels)) < rates
    marks = np.where(random.random((RATINGS, labels)) < 0.8, truth, noise)
    sets = [np.flatnonzero(row).tolist() or [NO_LABEL] for row in marks]
    return frame.assign(conversation_id=random.integers(items // 5, size=items)[item], label=sets).explode("label")


def cpu_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return statistics.median(once() for _ in range(3))


def score(rows: list[Rating]) -> None:
    measure(Ratings(rows))


def scikit_learn_loop(frame: pd.DataFrame) -> None:
    grid, random = frame.pivot(index="item", columns="annotator", values="label").to_numpy(), np.random.default_rng(1)
    for _ in range(BASELINE_RESAMPLES):
        cohen_kappa_score(*grid[random.integers(len(grid), size=len(grid))].T)


def main() -> None:
    tables = {
        "2 raters, 5 labels": ratings(raters=2, each=2, labels=5),
        "5 raters, 5 labels": ratings(raters=5, each=5, labels=5),
        "2 raters, sets of 9 codes, by conversation": ratings(raters=2, each=2, labels=9, as_sets=True),
        "8 raters, 2 a turn, sets of 9 codes, by conversation": ratings(raters=8, each=2, labels=9, as_sets=True),
    }
    with threadpool_limits(1):
        print("ratings   CSV file")
        for name, frame in tables.items():
            file = frame.to_csv(index=False).encode()
            read = read_sheets([file_sheet(file, ())], Choices()).ratings.rows
            in_memory = cpu_seconds(partial(score, read))
            print(f"{in_memory:5.2f} s   {cpu_seconds(partial(agreement, file)):5.2f} s  {name}")
        loop = cpu_seconds(partial(scikit_learn_loop, tables["2 raters, 5 labels"])) * RESAMPLES / BASELINE_RESAMPLES
    print(f"{loop:5.1f} s            scikit-learn, one kappa of the first table (from {BASELINE_RESAMPLES} resamples)")


if __name__ == "__main__":
    main()
