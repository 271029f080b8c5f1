import random

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from smellsort.cardsort import Analysis, Sorts, long_table, read_sorts
from smellsort.cardsort.clusters import stray_cards
from smellsort.cardsort.consensus import Cooccurrence, average_linkage
from smellsort.cardsort.neighbours import Neighbours
from smellsort.cardsort.saturation import saturation
from smellsort.errors import InputError
from tests.smellsort.cardsort.simulated import simulated_sorts, written_sorts


def test_without_ties_the_tree_is_scipys():
    counts = squareform(np.random.default_rng(1).integers(10**6, size=60 * 59 // 2))
    tree = average_linkage(simulated_sorts(1, cards=60), Cooccurrence(counts, np.full((60, 60), 10**6)))
    expected = linkage(1 - squareform(counts) / 10**6, "average")[:, 2]
    assert [merge.height for merge in tree.merges] == pytest.approx(expected)


def test_ties_go_to_the_cards_that_come_first():
    tree = Analysis(written_sorts(ann="ab cd", bob="ac bd")).dendrogram
    assert tree.cut(3) == [["a", "b"], ["c"], ["d"]]
    assert (tree.is_tied(3), tree.is_tied(2)) == (True, False)


def test_reordering_rows_changes_no_interval_or_cluster():
    header, *rows = long_table(simulated_sorts(4, cards=25, faithful=0.4, missing=0.1)).splitlines(keepends=True)
    shuffled = random.Random(1).sample(rows, len(rows))
    first, second = (Analysis(read_sorts([b"".join([header, *lines])]).sorts) for lines in (rows, shuffled))
    assert first.as_json() == second.as_json()
    assert first.dendrogram == second.dendrogram


def test_cooccurrence_is_over_the_sorters_who_placed_both_cards():
    analysis = Analysis(written_sorts(ann="ab c", bob="a c", cat="a cd"))
    share = analysis.cooccurrence.share
    assert (share[0, 1], share[0, 2]) == (1, 0)
    assert np.isnan(share[1, 3])
    assert analysis.dendrogram.cut(2) == [["a", "b"], ["c", "d"]]


def test_every_cut_is_made_of_runs_of_the_leaves():
    tree = Analysis(simulated_sorts(5, faithful=0.5)).dendrogram
    for count in range(1, 41):
        cut = tree.cut_indexes(count)
        assert (len(cut), [index for members in cut for index in members]) == (count, tree.order)
    with pytest.raises(InputError, match="40 cards make 1 to 40 clusters, not 41"):
        tree.cut(41)


def test_clusters_carry_the_names_that_sorters_gave_them():
    names = {"ann": ("Forgot", "Broke"), "bob": ("forgot", "Regression"), "cat": ("Omission", "Broke")}
    sorts = Sorts.of({who: {"a": (one,), "b": (one,), "c": (two,), "d": (two,)} for who, (one, two) in names.items()})
    first, second = Analysis(sorts).clusters()
    assert [(name.name, name.sorters) for name in first.names] == [("Forgot", ("ann", "bob")), ("Omission", ("cat",))]
    assert (second.name, second.cohesion) == ("Broke", 1)


def test_the_card_that_wanders_is_the_most_contested():
    contested = Analysis(written_sorts(ann="abx cd ef gh", bob="ab cdx ef gh", cat="ab cd efx gh")).contested
    assert (contested[0].card, contested[0].dispute) == ("x", 1)
    assert {each.card for each in contested} == set("abcdefx")


def test_only_the_cards_that_left_their_cluster_are_strays():
    analysis = Analysis(written_sorts(ann="abx cd ef z", bob="abx cd ef z", cat="ab cdx e f z", dan="a"))
    assert stray_cards(analysis.sorts, analysis.clusters(4)) == set("xefz")


def test_saturation_counts_sessions_without_codes():
    curve = saturation([["a"], [], ["a", "b"], ["b"], []])
    assert (curve.codes_so_far, curve.last_new, curve.sessions_since) == ((1, 1, 2, 2, 2), 3, 2)


def test_neighbours_share_words_in_any_script():
    texts = ["forgot the type hints", "代码又回到了旧的错误", "type hint forgotten again", "旧的错误又出现了", "zzz"]
    neighbours = Neighbours(texts)
    assert [[index for index, _ in neighbours.like(card)] for card in (0, 1, 4)] == [[2], [3], []]
    assert Neighbours(["", " "]).like(0) == []
