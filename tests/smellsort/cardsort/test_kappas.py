from itertools import combinations

import pytest
from sklearn.metrics import cohen_kappa_score

from smellsort.cardsort import DISCARDED, Analysis, Sorts
from smellsort.cardsort.matched_kappa import matched_kappa
from smellsort.cardsort.pair_kappa import pair_kappa
from tests.smellsort.cardsort.simulated import simulated_sorts, written_sorts


def test_pair_kappa_is_cohens_kappa_on_the_cards_that_both_placed():
    sorts = simulated_sorts(1, sorters=4, faithful=0.6, missing=0.2)
    for pair in pair_kappa(sorts, resamples=50).pairs:
        first, second = (sorts.piles[sorter] for sorter in pair.sorters)
        common = sorted(first.keys() & second.keys())
        answers = [[piles[a] == piles[b] for a, b in combinations(common, 2)] for piles in (first, second)]
        assert (pair.cards, pair.kappa.value) == (len(common), pytest.approx(cohen_kappa_score(*answers)))


def test_renaming_piles_changes_no_agreement_figure():
    sorts = simulated_sorts(2, cards=20, faithful=0.5, missing=0.1)
    renamed = {
        sorter: {card: (f"{sorter} {7 * int(pile[0][-1]) % 5}",) for card, pile in piles.items()}
        for sorter, piles in sorts.piles.items()
    }
    before, after = Analysis(sorts).as_json(), Analysis(Sorts.of(renamed)).as_json()
    assert before.pop("cluster_names") != after.pop("cluster_names")
    assert before == after


def test_random_sorters_intervals_cover_zero_about_95_times_in_100():
    found = [pair_kappa(simulated_sorts(seed, cards=50, piles=7), resamples=300).mean for seed in range(300)]
    assert 0.92 <= sum(kappa.low <= 0 <= kappa.high for kappa in found) / len(found) <= 0.985


def test_intervals_cover_real_agreement_and_leave_out_zero():
    # Two sorters who each follow the truth with chance p have a kappa of p to the fourth.
    found = [pair_kappa(simulated_sorts(seed, cards=60, faithful=0.8), resamples=300).mean for seed in range(100)]
    assert sum(kappa.low <= 0.8**4 <= kappa.high for kappa in found) >= 88
    assert all(kappa.low > 0 for kappa in found)


@pytest.mark.parametrize(
    ("sorters", "reason"),
    [
        ({"ann": "ab c"}, "at least two sorters"),
        ({"ann": "ab c", "bob": "de f"}, "fewer than two cards in common"),
        ({"ann": "abc", "bob": "abc"}, "in one pile"),
        ({"ann": "a b c", "bob": "a b c"}, "a pile of its own"),
    ],
)
def test_undefined_kappa_says_why(sorters, reason):
    kappa = Analysis(written_sorts(**sorters)).as_json()["pair_kappa"]
    assert kappa["value"] is None
    assert reason in kappa["reason"]


def test_perfect_agreement_has_no_interval():
    kappa = pair_kappa(written_sorts(ann="abc def ghi", bob="abc def ghi")).mean
    assert (kappa.value, kappa.low) == (1, None)


def test_an_undefined_pair_stays_out_of_the_mean():
    found = pair_kappa(written_sorts(ann="abc de", bob="ab cde", cat="xy z"))
    assert found.mean.value == found.pairs[0].kappa.value == pytest.approx(1 / 6)


def test_discarded_cards_are_not_a_pile():
    piles = {"a": ("x",), "b": ("x",), "c": DISCARDED, "d": DISCARDED}
    sorts = Sorts.of({"ann": piles, "bob": piles | {"c": ("y",), "d": ("z",)}})
    assert pair_kappa(sorts).mean.value == 1


def test_matched_kappa_is_cohens_kappa_once_piles_are_matched():
    found = matched_kappa(written_sorts(ann="abcd efg hi", bob="hig abc def")).mean
    assert found.kappa == pytest.approx(cohen_kappa_score(list("111122233"), list("111222333")))


def test_matching_flatters_random_sorters_and_the_baseline_shows_it():
    found = matched_kappa(simulated_sorts(3, sorters=8)).mean
    assert found.kappa > 0.1
    assert found.chance == pytest.approx(found.kappa, abs=0.03)
