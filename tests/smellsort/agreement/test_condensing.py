"""Clusters that were rated alike are counted once, with a weight. No figure may change by it."""

import random

import pytest

from smellsort.agreement import Rating, Ratings, measure
from smellsort.agreement.ratings import Layout


def ratings_of(conversations, raters, seed):
    chance, codes = random.Random(seed), frozenset("abc")
    rows = [
        Rating((chat, turn), rater, frozenset(c for c in sorted(covered) if chance.random() < 0.1), chat, covered)
        for chat in range(conversations)
        for turn in range(chance.randint(1, 3))
        for rater in chance.sample(raters, chance.randint(1, len(raters)))
        for covered in [codes if chance.random() < 0.95 else codes - {"c"}]
    ]
    chance.shuffle(rows)
    return Ratings(rows)


def flattened(document):
    if isinstance(document, dict):
        document = list(document.values())
    return [leaf for part in document for leaf in flattened(part)] if isinstance(document, list) else [document]


@pytest.mark.parametrize(("conversations", "raters"), [(40, "xy"), (400, "wxyz"), (4000, "xy")])
def test_the_report_equals_that_of_all_clusters(conversations, raters, monkeypatch):
    ratings = ratings_of(conversations, raters, seed=conversations)
    layout, given = ratings.decisions("a")
    fewer, _ = layout.condensed(given)
    report = measure(ratings, resamples=200).as_json()
    monkeypatch.setattr(Layout, "condensed", lambda self, answer: (self, answer))

    assert len(fewer.item) < len(layout.item) == fewer.copies.sum()
    assert flattened(report) == pytest.approx(flattened(measure(ratings, resamples=200).as_json()), abs=1e-12)
