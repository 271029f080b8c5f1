import numpy as np
import pytest
from scipy.stats import binomtest

from smellsort.intervals import Estimate, cluster_bootstrap, percentile_estimate, wilson


def mean(totals):
    return totals[:, 0] / totals[:, 1]


def rows_of(values):
    return np.column_stack([values, np.ones(len(values))])


@pytest.mark.parametrize(("successes", "total"), [(0, 10), (3, 10), (10, 10), (352, 383)])
def test_wilson_matches_scipy(successes, total):
    expected = binomtest(successes, total).proportion_ci(method="wilson")
    estimate = wilson(successes, total)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def test_no_trials_is_undefined():
    assert wilson(0, 0).as_json() == {"value": None, "reason": "There is nothing to count."}


def test_an_estimate_prints_with_its_interval():
    assert str(Estimate(0.492, -0.001, 0.59)) == "0.49 [0.00, 0.59]"
    assert f"{Estimate(0.5):.0%}" == "50%"
    assert str(Estimate.undefined("why")) == "undefined"


@pytest.mark.parametrize("values", [np.arange(400) % 2, np.random.default_rng(0).normal(size=400)])
def test_the_interval_of_a_mean_is_about_two_standard_errors(values):
    [estimate] = cluster_bootstrap(rows_of(values), mean)
    assert estimate.value == pytest.approx(values.mean())
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.08)


def test_copies_within_a_cluster_add_no_certainty():
    values = np.random.default_rng(0).normal(size=100)
    [single] = cluster_bootstrap(rows_of(values), mean)
    [copied] = cluster_bootstrap(rows_of(values.repeat(9)), mean, clusters=np.arange(100).repeat(9))
    assert copied.high - copied.low == pytest.approx(single.high - single.low, rel=0.1)


def test_row_order_and_cluster_names_do_not_matter_but_the_seed_does():
    random = np.random.default_rng(0)
    rows, clusters, order = rows_of(random.random(300)), random.integers(40, size=300), random.permutation(300)
    [first] = cluster_bootstrap(rows, mean, clusters=clusters)
    [second] = cluster_bootstrap(rows[order], mean, clusters=[f"c{99 - c}" for c in clusters[order]])
    [reseeded] = cluster_bootstrap(rows, mean, clusters=clusters, seed=2)
    assert (second.low, second.high) == pytest.approx((first.low, first.high), abs=1e-12)
    assert reseeded.low != first.low


def test_a_degenerate_interval_is_withheld():
    [estimate] = cluster_bootstrap(rows_of(np.ones(30)), mean)
    assert (estimate.value, estimate.low, estimate.high) == (1, None, None)
    assert "No interval" in estimate.as_json()["reason"]


def test_undefined_resamples_are_counted():
    [estimate] = cluster_bootstrap([[1, 1], [0, 1], *[[0, 0]] * 98], mean)
    assert estimate.undefined_resamples == pytest.approx(2000 * 0.98**100, rel=0.2)


def test_mostly_undefined_resamples_give_no_interval():
    estimate = percentile_estimate(0.5, np.array([0.1, 0.9, np.nan, np.nan, np.nan]), undefined="")
    assert (estimate.low, estimate.undefined_resamples) == (None, 3)


def test_no_rows_is_undefined_with_the_given_reason():
    assert cluster_bootstrap(np.empty((0, 2)), mean, clusters=[], undefined="None.") == [Estimate.undefined("None.")]
