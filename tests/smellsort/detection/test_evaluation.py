import random

import pytest
from sklearn import metrics

from smellsort.detection import Detection, Finding
from smellsort.detection.evaluation import compare, evaluate, mistakes
from smellsort.detection.gold import grouped_folds, refuse_if_trained_on
from smellsort.errors import RefusedError
from tests.smellsort.detection.chats import gold


def detection(*answers):
    judged = {turn: frozenset(each) for turn, each in enumerate(answers, 1)}
    found = [
        Finding(turn, code, 1, None, "", "") for turn, each in enumerate(answers, 1) for code in each if each[code]
    ]
    return Detection(judged, tuple(found))


def noisy(sessions, error_rate, seed):
    draw = random.Random(seed).random
    return {
        each.session.id: detection(*({"a": present != (draw() < error_rate)} for present in each.labels.values()))
        for each in sessions
    }


@pytest.fixture
def sessions():
    draw = random.Random(1).random
    return [gold(f"c{number}", *({"a": draw() < 0.3} for _ in range(4))) for number in range(80)]


def test_scores_are_those_of_scikit_learn(sessions):
    detections = noisy(sessions, 0.2, 2)
    truth = [present for each in sessions for present in each.labels.values()]
    said = [
        any(f.turn == turn for f in detections[each.session.id].findings)
        for each in sessions
        for turn, _ in each.labels
    ]
    score = evaluate(sessions, detections, ["a"]).codes["a"]
    assert score.support == sum(truth)
    assert score.precision.value == pytest.approx(metrics.precision_score(truth, said))
    assert score.recall.value == pytest.approx(metrics.recall_score(truth, said))
    assert score.f1.value == pytest.approx(metrics.f1_score(truth, said))
    assert score.kappa.value == pytest.approx(metrics.cohen_kappa_score(truth, said))
    assert score.baseline_f1.value == pytest.approx(metrics.f1_score(truth, [True] * len(truth)))
    assert score.f1.low < score.f1.value < score.f1.high


def test_unjudged_is_not_clean_and_unlabelled_is_not_counted():
    labelled = gold("c", {"a": 1, "b": 1}, {"a": 1, "b": 0}, {"a": 0}, {}, {"a": 1})
    detections = {labelled.session.id: detection({"a": 1}, {}, {"a": 1}, {"a": 1}, {"a": 0})}
    result = evaluate([labelled], detections, ["a", "b"])
    a, b = result.codes.values()
    assert (a.support, a.hits, a.false_alarms, a.misses, a.unscored) == (3, 1, 1, 1, 1)
    assert b.f1.value is None and "Not covered" in b.f1.reason
    assert result.micro.recall.value == 1 / 4
    assert result.micro.kappa.value is None
    found = [(each.turn, each.finding is not None, each.was_judged) for each in mistakes([labelled], detections)]
    assert found == [(1, False, False), (2, False, False), (3, True, True), (5, False, True)]


def test_a_paired_comparison_tells_a_better_detector_from_an_equal_one(sessions):
    good, poor, as_poor = noisy(sessions, 0.05, 2), noisy(sessions, 0.3, 3), noisy(sessions, 0.3, 4)
    assert compare(sessions, good, poor, ["a"])[0]["a"].difference.low > 0
    even = compare(sessions, poor, as_poor, ["a"])[1].difference
    assert even.low < 0 < even.high


def test_a_comparisons_micro_average_is_that_of_each_evaluation():
    labelled = [gold("c", {"a": 1, "b": 1}, {"a": 1, "b": 1})]
    narrow = {"c:1-2": detection({"a": 1}, {"a": 1})}
    broad = {"c:1-2": detection({"a": 1, "b": 1}, {"a": 0, "b": 1})}
    by_code, micro = compare(labelled, narrow, broad, ["a", "b"])
    assert [micro.first, micro.second] == [evaluate(labelled, each, ["a", "b"]).micro.f1 for each in (narrow, broad)]
    assert micro.difference.value < 0 < by_code["a"].difference.value and by_code["b"].support == 0


def test_folds_keep_a_conversation_whole_and_spread_a_rare_smell():
    sessions = [gold(f"c{number}", {"rare": number < 5}) for number in range(50)]
    folds = grouped_folds([*sessions, gold("c0~later", {"rare": 0})], 5, seed=1)
    assert len(folds) == 50
    assert {folds[f"c{number}"] for number in range(5)} == set(range(5))
    assert folds == grouped_folds(sessions[::-1], 5, seed=1) != grouped_folds(sessions, 5, seed=2)


def test_a_later_export_of_a_training_conversation_is_refused():
    refuse_if_trained_on("It", frozenset({"c1"}), [gold("c2", {})])
    with pytest.raises(RefusedError, match="trained on 1 of these"):
        refuse_if_trained_on("It", frozenset({"c1"}), [gold("c1~ab12", {})])


def test_the_top_fifth_counts_doubts_and_shares_out_ties():
    sessions = [gold("c", *({"a": turn in (1, 2, 9, 10)} for turn in range(1, 11)))]
    doubts = tuple(Finding(turn, "a", score, None, "", "") for turn, score in ((1, 0.4), (2, 0.2), (3, 0.2)))
    # Of the two turns read, the first is smelly and the second is so half the time.
    assert evaluate(sessions, {sessions[0].session.id: Detection({}, doubts=doubts)}, ["a"]).top_fifth == 1.5 / 4
    assert evaluate(sessions, {}, ["a"]).top_fifth == 0.2
