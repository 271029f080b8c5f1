"""Fits the local method's weights: two small logistic regressions."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from statistics import fmean

from sklearn.linear_model import LogisticRegression

from benchmarks.disentangle.cases import OUTSIDE, Case, asides, by_corpus, splices, with_terse_replies
from smellsort.disentangle.coding import coding_evidence
from smellsort.disentangle.local import find_threads
from smellsort.disentangle.signals import Signals
from smellsort.disentangle.threads import Thread, first_threads, with_joined
from smellsort.disentangle.weights import Weights

Example = tuple[dict[str, float], bool]
SPLICES, SPLICE_WEIGHT = 200, 0.3  # Of each corpus. Real changes of task are too few to learn from alone, but subtler.
PRESELECTED_WEIGHT = 0.3  # A corpus that was picked for its code overstates how often a thread is about coding.
TERSE_EVERY = 7  # Fitted on long replies alone, the model is apt to take a terse follow-up for a new task.
LINK_INVERSE_RIDGE, CODING_INVERSE_RIDGE = 0.4, 3.0


def fit_weights(cases: list[Case]) -> Weights:
    real = [case for case in cases if case.has_coding]
    spliced = [case for own in by_corpus(cases).values() for case in splices(own, SPLICES, seed=0)]
    spliced += asides(cases, SPLICES, seed=0)
    terse = [with_terse_replies(case) for case in (real + spliced)[::TERSE_EVERY]]
    joins = [example for case in real + terse for example in _link_examples(case)]
    joins += [example for case in cases if case.is_one_session for example in _halves(case)]
    made = [example for case in spliced for example in _link_examples(case)]
    link = _fit(joins + made, LINK_INVERSE_RIDGE, [1.0] * len(joins) + [SPLICE_WEIGHT] * len(made))
    share = {name: fmean(case.has_coding for case in own) for name, own in by_corpus(cases).items()}
    threads = [(example, share[case.corpus]) for case in cases for example in _coding_examples(case, link)]
    counts = [PRESELECTED_WEIGHT if coding_share > 0.9 else 1.0 for _, coding_share in threads]
    coding = _fit([example for example, _ in threads], CODING_INVERSE_RIDGE, counts)
    return Weights(coding, link)


def _link_examples(case: Case) -> Iterator[Example]:
    """The joins that rebuild the right threads, the most alike first, and then the pairs that must stay apart."""

    def letter(thread: Thread) -> str:
        return case.letters[thread.opener.turn.number - 1]

    threads = first_threads([Signals(turn) for turn in case.turns])
    same: dict[tuple[Thread, Thread], dict[str, float]] = {}
    while same := {
        (a, b): same.get((a, b)) or a.evidence(b) for a, b in combinations(threads, 2) if letter(a) == letter(b)
    }:
        pair, evidence = max(same.items(), key=lambda item: item[1]["same_topic"] + item[1]["follows"] / 5)
        if letter(pair[0]) != OUTSIDE:  # The labels do not say whether two such turns share a topic.
            yield evidence, True
        threads = with_joined(threads, *pair)
    for a, b in combinations(threads, 2):
        yield a.evidence(b), False


def _halves(case: Case) -> Iterator[Example]:
    """One session cut in two at each turn. Otherwise two long threads would hardly be seen but in a splice."""
    threads = first_threads([Signals(turn) for turn in case.turns])
    for cut in range(2, len(threads) - 1):
        yield reduce(Thread.joined, threads[:cut]).evidence(reduce(Thread.joined, threads[cut:])), True


def _coding_examples(case: Case, link: dict[str, float]) -> Iterator[Example]:
    threads, _ = find_threads([Signals(turn) for turn in case.turns], link)
    for thread in threads:
        outside = sum(case.letters[turn.turn.number - 1] == OUTSIDE for turn in thread)
        yield coding_evidence(thread), outside * 2 <= len(thread)


def _fit(examples: list[Example], inverse_ridge: float, counts: list[float]) -> dict[str, float]:
    model = LogisticRegression(C=inverse_ridge, fit_intercept=False, max_iter=1000)
    model.fit([list(evidence.values()) for evidence, _ in examples], [answer for _, answer in examples], counts)
    return {name: round(float(weight), 2) for name, weight in zip(examples[0][0], model.coef_[0], strict=True)}
