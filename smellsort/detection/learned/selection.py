"""Choosing each code's method and threshold on conversations that it was not fitted on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from smellsort.codebook import Code
from smellsort.detection.learned.fitting import Case, fit, methods_for
from smellsort.detection.learned.model import Classifier, HeldOut, Method
from smellsort.detection.protocol import THRESHOLD
from smellsort.detection.ranking import Scored, average_precision, best_threshold, f1_at, top_fifth

# A method must raise the average precision by this much to replace a simpler one. Less is mostly luck.
_MIN_GAIN = 0.03
_MIN_GAIN_OVER_RULE = 0.08
# A finding that is right less often than this lowers an F1 of 0.4, and mostly wastes its reader's time.
MIN_PRECISION = 0.2
# The best of many thresholds easily clears a bar by luck, so the test is a strict one.
_MAX_CHANCE = 0.005


def choose(
    code: Code, cases: Sequence[Case], validation: Sequence[Case], fold_of: Mapping[str, int], seed: int
) -> tuple[Classifier, bool]:
    """The classifier, and whether its findings are right often enough to report."""
    tried = {method: _out_of_fold(method, code, cases, fold_of, seed) for method in methods_for(code)}
    method = _best(tried)
    fitted = fit(method, code, cases, seed)
    scored = tried[method] + [(fitted.probability(case.row), case.is_present) for case in validation]
    # The rule's own threshold rests on more labels than most projects have, and keeps `learned` level with `rules`.
    threshold, source = THRESHOLD, "the rule"
    if method != "rule":
        threshold = best_threshold(scored)
        source = "held-out training folds" + " and the validation split" * bool(validation)
    rate = sum(is_present for _, is_present in scored) / len(scored)
    found = [is_present for score, is_present in scored if score >= threshold]
    held_out = HeldOut(f1_at(scored, threshold), f1_at(scored, 0), top_fifth(scored), _clears(found, rate))
    is_reported = method == "rule" or _clears(found, MIN_PRECISION)
    if not is_reported:
        # Its doubts are ranked among those of other codes, and a low threshold would lift them all.
        threshold = max(threshold, MIN_PRECISION)
    return replace(fitted, threshold=threshold, threshold_from=source, held_out=held_out), is_reported


def _out_of_fold(
    method: Method, code: Code, cases: Sequence[Case], fold_of: Mapping[str, int], seed: int
) -> list[Scored]:
    scored = []
    for fold in sorted(set(fold_of.values())):
        rest = [case for case in cases if fold_of[case.family] != fold]
        answers = {case.is_present for case in rest}
        inner = fit(method, code, rest, seed) if len(answers) == 2 else None
        for case in (case for case in cases if fold_of[case.family] == fold):
            scored.append((inner.probability(case.row) if inner else float(any(answers)), case.is_present))
    return scored


def _best(tried: Mapping[Method, list[Scored]]) -> Method:
    worth = {method: average_precision(scored) for method, scored in tried.items()}
    best, *others = tried
    for method in others:
        if worth[method] >= worth[best] + (_MIN_GAIN_OVER_RULE if best == "rule" else _MIN_GAIN):
            best = method
    return best


def _clears(found: Sequence[bool], precision: float) -> bool:
    """True if findings of that precision would seldom be right as often as these."""
    from scipy.special import bdtrc

    return bool(bdtrc(sum(found) - 1, len(found), precision) < _MAX_CHANCE)
