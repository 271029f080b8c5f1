import json
import random
from xml.etree import ElementTree

import pytest

from smellsort import InputError
from smellsort.agreement import Rating, Ratings, forest_plot, measure, measure_label, trend_plot
from smellsort.intervals import Estimate


def rows(**raters):
    """`A="x xy - ."`: a word an item, a letter a label, `-` for no label and `.` for not rated."""
    return [
        Rating(item, rater, frozenset(word.strip("-")))
        for rater, words in raters.items()
        for item, word in enumerate(words.split())
        if word != "."
    ]


def noisy(items):
    draw = random.Random(0)
    truth = [draw.choice("xyz") for _ in range(items)]
    return rows(**{r: " ".join(t if draw.random() < 0.7 else draw.choice("xyz") for t in truth) for r in "ABC"})


def test_not_rated_is_not_clean():
    report = measure(Ratings(rows(A="x - x x", B="x - . .")))
    assert (report.items, report.items_compared, report.labels["x"].cohen_kappa.value) == (4, 2, 1)
    assert "Only one rater rated 2 of the 4 items" in report.warnings[0]


def test_a_label_that_a_rater_did_not_cover_is_no_disagreement():
    narrow = [row._replace(covered=frozenset("x")) for row in rows(B="x - x")]
    report = measure(Ratings(rows(A="xy y x") + narrow))
    assert (report.overall.observed, report.confusions) == (1, ())
    assert (report.labels["y"].items, report.labels["y"].cohen_kappa.value) == (0, None)


def test_an_unused_label_is_undefined_and_never_perfect():
    row = measure_label(Ratings(rows(A="x -", B="x -")), "y")
    assert row.observed == 1
    assert {row.cohen_kappa.value, row.alpha.value, row.ac1.value, row.positive_agreement.value} == {None}
    assert "Nobody gave" in row.ac1.reason


def test_perfect_agreement_has_no_interval():
    kappa = measure(Ratings(rows(A="x y " * 20, B="x y " * 20))).overall.cohen_kappa
    assert (kappa.value, kappa.low, kappa.high) == (1, None, None)


def test_a_rare_label_is_explained():
    row = measure_label(Ratings(rows(A="x - " + "- " * 60, B="- x " + "- " * 60)), "x", unit="conversation")
    assert (row.agreed, row.disputed, row.positive_clusters) == (0, 2, 2)
    few, paradox, undefined = row.warnings
    assert "only 2 conversations" in few
    assert "97% of decisions" in paradox
    assert f"{row.cohen_kappa.undefined_resamples} of 2,000 resamples" in undefined


def test_whole_clusters_are_resampled():
    single = noisy(60)
    copies = [row._replace(item=(row.item, copy)) for row in single for copy in range(6)]
    clustered = [row._replace(cluster=row.item[0]) for row in copies]
    one, naive, honest = (measure(Ratings(r), labels=[]).overall.cohen_kappa for r in (single, copies, clustered))
    assert honest.high - honest.low == pytest.approx(one.high - one.low, rel=0.1)
    assert naive.high - naive.low < (one.high - one.low) / 2


def test_the_order_of_rows_changes_nothing():
    ratings = noisy(50)
    first = measure(Ratings(ratings)).label_frame()
    second = measure(Ratings(random.Random(1).sample(ratings, len(ratings)))).label_frame()
    assert first.to_numpy() == pytest.approx(second.to_numpy(), abs=1e-12)


def test_raters_with_nothing_in_common_are_listed_and_left_out_of_the_mean():
    report = measure(Ratings(rows(A="x y x . .", B="x y y x y", C=". . . x y")))
    assert [(pair.annotators, pair.items) for pair in report.pairs] == [
        (("A", "B"), 3),
        (("A", "C"), 0),
        (("B", "C"), 2),
    ]
    assert report.overall.cohen_kappa.value == pytest.approx((0.4 + 1) / 2)
    assert list(report.pair_frame()["second"]) == ["B", "C", "C"]


def test_a_crowd_gets_alpha_with_an_interval_and_kappa_without():
    draw = random.Random(0)
    crowd = [Rating(i, str(r), frozenset(draw.choice("xy"))) for i in range(200) for r in draw.sample(range(80), 4)]
    overall = measure(Ratings(crowd), labels=[]).overall
    assert overall.alpha.low < overall.alpha.value < overall.alpha.high
    assert "pairs of raters" in overall.cohen_kappa.reason


def test_confusions_name_their_items():
    report = measure(Ratings(rows(A="x x xz z", B="y y x z", C="y x x z")))
    assert [(c.label, c.other, c.items) for c in report.confusions] == [("x", "y", (0, 1)), ("z", None, (2,))]


def test_no_ratings_give_json_without_nan():
    assert json.loads(json.dumps(measure(Ratings([]), labels=["x"]).as_json(), allow_nan=False))["items"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "linear"}, "Give the order"),
        ({"weights": "cubic"}, "linear or quadratic"),
        ({"distance": "far"}, "nominal, masi"),
        ({"order": ["x"]}, "leaves out 'y'"),
        ({"order": ["x", "y", "x"]}, "twice"),
        ({"distance": lambda a, b: float(a < b)}, "both directions"),
        ({"resamples": -1}, "negative"),
        ({"resamples": 10**11}, "at most 100,000"),
    ],
)
def test_a_bad_option_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        measure(Ratings(rows(A="x y", B="x x")), **options)


def test_a_repeated_rating_is_refused():
    with pytest.raises(InputError, match="A has two ratings"):
        Ratings(rows(A="x") + rows(A="y"))


def test_the_plots_show_names_and_figures():
    estimates = [Estimate(0.5, 0.25, 0.75), Estimate(1.0), Estimate.undefined("why")]
    forest = ElementTree.fromstring(forest_plot(dict(zip(["$a$", "b", "c"], estimates, strict=True))))
    assert {"$a$", "0.50 [0.25, 0.75]", "1.00", "undefined"} <= set(forest.itertext())
    trend = ElementTree.fromstring(trend_plot(["pilot", "main", "top-up"], [("Rollback", estimates)]))
    assert {"Rollback", "pilot", "top-up"} <= set(trend.itertext())
