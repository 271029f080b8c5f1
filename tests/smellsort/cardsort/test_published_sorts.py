import json

import numpy as np
import pytest

from smellsort.cardsort import Analysis, read_sorts
from smellsort.cardsort.pair_kappa import pair_kappa
from smellsort.cardsort.supplements import adjusted_mutual_information, alpha_on_pairs
from tests.needs import shared_data


def load(name):
    expected = json.loads(shared_data("card-sorts/expected.json").read_text())[name]
    return Analysis(read_sorts([shared_data(f"card-sorts/{name}.csv")]).sorts), expected


@pytest.fixture(params=["kardsort_example", "kinship82", "hierarchical_children"])
def study(request):
    return load(request.param)


def test_kappa_is_the_reference_adjusted_rand_index(study):
    analysis, expected = study
    found = pair_kappa(analysis.sorts, resamples=0)
    values = [pair.kappa.value for pair in found.pairs]
    assert (len(analysis.sorts.cards), len(analysis.sorts.sorters)) == (expected["n_cards"], expected["n_sorters"])
    assert found.mean.value == pytest.approx(expected["mean_pairwise_ari"])
    assert [min(values), max(values)] == pytest.approx(expected["min_max_ari"])
    assert values[0] == pytest.approx(expected["first_two_sorters"]["ari"])


def test_alpha_and_mutual_information(study):
    analysis, expected = study
    first_two = analysis.sorts.pile_numbers()[:2]
    assert alpha_on_pairs(analysis.cooccurrence) == pytest.approx(expected["alpha_on_card_pairs"])
    assert adjusted_mutual_information(*first_two) == pytest.approx(expected["first_two_sorters"]["ami"])


def test_cooccurrence_counts(study):
    analysis, expected = study
    together, index = analysis.cooccurrence.together, analysis.sorts.cards.index
    counts = together[np.triu_indices(len(together), 1)]
    assert (counts.sum(), (counts == 0).sum()) == (expected["sum_pair_counts"], expected["pairs_never_together"])
    assert [[together[index(a), index(b)], a, b] for _, a, b in expected["top_pairs"]] == expected["top_pairs"]


def test_clusters_that_do_not_depend_on_ties(study):
    analysis, expected = study
    stable = {cut: found for cut, found in expected["average_linkage"].items() if found["stable_under_200_card_orders"]}
    assert len(stable) > 3
    for cut, found in stable.items():
        clusters = analysis.clusters(int(cut) if cut.isdigit() else None)
        assert sorted(list(cluster.cards) for cluster in clusters) == found["clusters"]
    if expected["heights_stable_under_200_card_orders"]:
        heights = [merge.height for merge in analysis.dendrogram.merges]
        assert heights == pytest.approx(expected["average_linkage_heights"])


def test_nested_sorts_at_each_depth():
    analysis, expected = load("hierarchical_children")
    found = {str(depth): kappa.value for depth, kappa in analysis.depths.items()}
    assert found == pytest.approx(expected["mean_pairwise_ari_by_depth"])
