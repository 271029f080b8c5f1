import numpy as np
import pytest

from benchmarks.prevalence_coverage import coverage
from smellsort.detection.prevalence import Units, distribution
from smellsort.intervals import wilson


def units(values, groups=None, weights=None, conversations=None):
    count = len(values)
    return Units(
        np.array(conversations or range(count)),
        np.array(groups or ["a"] * count),
        np.array(weights or [1.0] * count),
        np.array(values, dtype=float)[:, None],
    )


def test_weights_count_and_what_was_not_judged_does_not():
    ((cell,),) = distribution(units([1, 0, np.nan], weights=[3, 1, 50]), [])
    assert (cell.raw.value, cell.count, cell.judged) == (0.75, 1, 2)
    assert distribution(units([np.nan]), [])[0][0].raw.value is None


def test_a_smell_that_was_never_seen_keeps_an_upper_limit():
    assert distribution(units([0] * 40), [])[0][0].raw.high == pytest.approx(wilson(0, 40).high)


def test_turns_of_one_conversation_are_not_independent():
    values = [value for value in [1] * 10 + [0] * 30 for _ in range(5)]
    alone = distribution(units(values), [])[0][0].raw
    together = distribution(units(values, conversations=[n // 5 for n in range(200)]), [])[0][0].raw
    assert together.high - together.low > 2 * (alone.high - alone.low)


def test_a_difference_of_independent_groups_is_close_to_newcombes():
    # 56/70 against 48/80: Newcombe (1998) gives 0.0524 to 0.3339. Ours is a little wider, by Student's t.
    table = units([1] * 56 + [0] * 14 + [1] * 48 + [0] * 32, ["a"] * 70 + ["b"] * 80)
    _, a, b = distribution(table, ["a", "b"], reference="b")[0]
    assert (a.difference.low, a.difference.high) == pytest.approx((0.0524, 0.3339), abs=0.005)
    assert b.difference is None


def test_the_correction_adds_the_mean_error_of_the_labelled_sample():
    ((cell,),) = distribution(units([1] * 20 + [0] * 80), [], errors=units([1, 1, -1] + [0] * 7))
    assert (cell.raw.value, cell.corrected.value, cell.labelled) == pytest.approx((0.2, 0.3, 10))


@pytest.mark.parametrize("rate", [0.02, 0.25])
def test_intervals_cover_the_truth_where_the_raw_figure_does_not(rate):
    covered = coverage(rate, studies=250)
    assert covered.pop("raw detector") < 0.2
    assert all(0.92 <= share < 1 for share in covered.values()), covered
