import warnings
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, f1_score

from smellsort.agreement import Rating, Ratings, measure, measure_label

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
LEVELS = [1, 2, 3, 4]
grids = st.integers(2, 4).flatmap(
    lambda raters: st.lists(
        st.lists(st.sampled_from([*LEVELS, np.nan]), min_size=raters, max_size=raters), min_size=1, max_size=25
    ).map(lambda rows: np.array(rows, dtype=float))
)


def ratings_of(grid):
    cells = zip(*np.nonzero(~np.isnan(grid)), strict=True)
    return Ratings(Rating(item, str(rater), frozenset([str(int(grid[item, rater]))])) for item, rater in cells)


def or_none(compute):
    with warnings.catch_warnings(action="ignore"):
        try:
            value = compute()
        except ValueError:
            return None
    return pytest.approx(value, abs=1e-9) if np.isfinite(value) else None


def mean_kappa(grid, **options):
    shared = (grid[:, pair][~np.isnan(grid[:, pair]).any(axis=1)] for pair in combinations(range(grid.shape[1]), 2))
    return np.nanmean([cohen_kappa_score(*both.T, **options) for both in shared if len(both)])


@seeded
@given(grids, st.sampled_from(["linear", "quadratic"]))
def test_kappa_is_scikit_learns(grid, weights):
    overall = measure(ratings_of(grid), labels=[], weights=weights, order=list("1234"), resamples=0).overall
    assert overall.cohen_kappa.value == or_none(lambda: mean_kappa(grid))
    assert overall.weighted_kappa.value == or_none(lambda: mean_kappa(grid, weights=weights, labels=LEVELS))


@seeded
@given(grids)
def test_alpha_is_the_krippendorff_packages(grid):
    for level in ["nominal", "ordinal", "interval", "ratio"]:
        ours = measure(ratings_of(grid), labels=[], distance=level, resamples=0).overall.alpha.value
        assert ours == or_none(lambda level=level: krippendorff.alpha(grid.T, level_of_measurement=level))


@seeded
@given(grids)
def test_a_label_is_scored_as_yes_or_no(grid):
    decisions = np.where(np.isnan(grid), np.nan, grid == 1)
    row = measure_label(ratings_of(grid), "1", resamples=0)
    assert row.cohen_kappa.value == or_none(lambda: mean_kappa(decisions))
    assert row.alpha.value == or_none(lambda: krippendorff.alpha(decisions.T, level_of_measurement="nominal"))


@seeded
@given(grids)
def test_positive_agreement_of_two_raters_is_f1(grid):
    both = np.nan_to_num(grid[:, :2], nan=2)
    expected = or_none(lambda: f1_score(*(both == 1).T, zero_division=np.nan))
    assert measure_label(ratings_of(both), "1", resamples=0).positive_agreement.value == expected
