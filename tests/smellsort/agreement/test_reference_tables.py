"""Published tables and real data, against values that independent libraries computed."""

import json
from functools import cache

import pandas as pd
import pytest

from smellsort.agreement import agreement
from tests.needs import shared_data

# Figures of statistics that Smellsort does not offer. Any other figure must be reproduced.
NOT_OURS = ("_se", "_ci_", "_z", "_max", "expected_agreement", "pabak", "dkpro")


def half_for_checks(first, second):
    return 0.5 if "Chck" in (first, second) else 1


def our_figure(name, report):
    kind, _, variant = name.partition("_")
    match kind, variant.split("_", 1):
        case "observed", _:
            return report().overall.observed
        case "kappa", [""]:
            return report().overall.cohen_kappa.value
        case "kappa", ["linear" | "quadratic" | "custom" as weights]:
            return report(weights=half_for_checks if weights == "custom" else weights).overall.weighted_kappa.value
        case "kappa", ["category", label]:
            return report().labels[label].cohen_kappa.value
        case "kappa", [label]:
            return report().labels[label].fleiss_kappa.value
        case "scott" | "fleiss", _:
            label = name.partition("_category_")[2]
            return (report().labels[label] if label else report().overall).fleiss_kappa.value
        case "ac1", _:
            return report().overall.ac1.value
        case "ac2", [weights]:
            return report(weights=weights).overall.ac2.value
        case "alpha", ["label", label]:
            return report().labels[label].alpha.value
        case "alpha", [distance, *_]:
            distance = {"exact": "nominal", "custom": half_for_checks}.get(distance, distance)
            return report(distance=distance).overall.alpha.value
    raise AssertionError(f"{name} is not reproduced")


@pytest.mark.parametrize("number", [*range(1, 13), 15, 16])
def test_a_published_table(number):
    case = list(json.loads(shared_data("agreement/expected.json").read_text())["cases"].values())[number - 1]
    path, order = shared_data(f"agreement/{case['file']}"), case.get("categories_in_order")
    report = cache(lambda **options: agreement(path, order=order, resamples=0, **options))
    wanted = {name: values for name, values in case["recomputed"].items() if not any(x in name for x in NOT_OURS)}

    assert (report().items, len(report().annotators)) == (case["n_items"], case["n_annotators"])
    assert wanted
    for name, values in wanted.items():
        for value in values.values():
            assert our_figure(name, report) == pytest.approx(value, abs=1e-9), name


def test_the_bootstrap_interval_is_near_the_large_sample_one():
    kappa = agreement(shared_data("agreement/01_cohen1960.csv")).overall.cohen_kappa
    case = json.loads(shared_data("agreement/expected.json").read_text())["cases"]["01_cohen1960"]["recomputed"]
    expected = [*case["kappa_ci_low"].values(), *case["kappa_ci_high"].values()]
    assert [kappa.low, kappa.high] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("name", "observed"), [("13_one_category", 1), ("14_no_overlap", None)])
def test_a_table_without_a_coefficient(name, observed):
    overall = agreement(shared_data(f"agreement/{name}.csv")).as_json()["overall"]
    assert overall.pop("observed") == observed
    assert len(overall) == 4
    assert all(figure["value"] is None and figure["reason"] for figure in overall.values())


def real(name):
    return json.loads(shared_data("agreement/real/expected.json").read_text())[name]["recomputed"]


@pytest.mark.parametrize("name", ["premo_emotions", "convabuse_types"])
def test_real_label_sets(name):
    expected = real("convabuse")["types"] if "types" in name else real("premo_pull_requests")["part1"]["emotions"]
    path = shared_data(f"agreement/real/{name}.csv")
    report = agreement(path, resamples=0)

    assert (report.multi_label, report.ratings) == (True, expected["n_ratings"])
    assert report.overall.alpha.value == pytest.approx(expected["alpha_masi"])
    assert report.label_frame()["alpha"].to_dict() == pytest.approx(expected["alpha_per_label"])
    for distance, key in [("jaccard", "alpha_jaccard"), ("nominal", "alpha_exact_set")]:
        assert agreement(path, distance=distance, resamples=0).overall.alpha.value == pytest.approx(expected[key])


def test_real_sparse_ordered_labels():
    expected, frame = real("convabuse"), pd.read_csv(shared_data("agreement/real/convabuse_severity.csv"))
    for distance, value in expected["severity_alpha"].items():
        assert agreement(frame, distance=distance, resamples=0).overall.alpha.value == pytest.approx(value)
    abusive = agreement(frame.assign(label=frame["label"] < 0), resamples=0)
    assert abusive.overall.alpha.value == pytest.approx(expected["abusive_binary_alpha"])
