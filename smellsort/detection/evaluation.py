"""A detector's findings against gold labels: scores for each code, their errors, and two detectors compared."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from smellsort.detection.gold import GoldSession, refuse_if_trained_on
from smellsort.detection.protocol import Detection, Detector, Finding, detect_covered
from smellsort.detection.ranking import Scored, top_fifth
from smellsort.intervals import Estimate, Floats, cluster_bootstrap

# By session id. A session that is absent was not scored.
Detections = Mapping[str, Detection]

# The columns of a tally: hit, false alarm, miss, rightly clean, and the gold's yes and no where nothing was judged.
_HIT, _FALSE_ALARM, _MISS, _CLEAN, _UNSCORED_YES, _UNSCORED_NO = range(6)


@dataclass(frozen=True, slots=True)
class Score:
    """`support` counts the gold's positives. `baseline_f1` is that of a detector which always says yes."""

    support: int
    hits: int
    false_alarms: int
    misses: int
    unscored: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    kappa: Estimate
    baseline_f1: Estimate

    def as_json(self) -> dict[str, Any]:
        return fields_as_json(self)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A code's score is over the turns that were judged for it. In `micro`, a smell that went unjudged is a miss.

    `top_fifth` is the share of the smelly turns among the fifth with the highest scores, doubts included.
    """

    sessions: int
    turns: int
    codes: dict[str, Score]
    micro: Score
    top_fifth: float | None = None

    def as_json(self) -> dict[str, Any]:
        codes = {code: score.as_json() for code, score in self.codes.items()}
        pooled = {"micro": self.micro.as_json(), "top_fifth": self.top_fifth}
        return {"sessions": self.sessions, "turns": self.turns, "codes": codes} | pooled


@dataclass(frozen=True, slots=True)
class Mistake:
    """A false alarm has the finding; a miss has none, and may not have been judged at all."""

    gold: GoldSession
    turn: int
    code: str
    finding: Finding | None
    was_judged: bool = True


@dataclass(frozen=True, slots=True)
class Difference:
    """The F1 of two detectors."""

    support: int
    first: Estimate
    second: Estimate
    difference: Estimate

    def as_json(self) -> dict[str, Any]:
        return fields_as_json(self)


def fields_as_json(figures: Any) -> dict[str, Any]:
    values = {each.name: getattr(figures, each.name) for each in fields(figures)}
    return {name: value.as_json() if isinstance(value, Estimate) else value for name, value in values.items()}


def detect_gold(detector: Detector, gold: Sequence[GoldSession]) -> dict[str, Detection]:
    refuse_if_trained_on(detector.profile.name, detector.profile.trained_on, gold)
    return {each.session.id: detect_covered(detector, each.session) for each in gold}


def evaluate(gold: Sequence[GoldSession], detections: Detections, codes: Sequence[str]) -> Evaluation:
    """Intervals resample whole conversations."""
    tally = _tally(gold, codes, _outcomes(gold, detections))
    clusters = [each.family for each in gold]
    pooled = tally.sum(axis=1)
    scores = {code: _score(tally[:, place], clusters) for place, code in enumerate(codes)}
    turns = sum(len({turn for turn, _ in each.labels}) for each in gold)
    return Evaluation(
        len(gold), turns, scores, _score(pooled, clusters, is_pooled=True), _top_fifth(gold, detections, codes)
    )


def _top_fifth(gold: Sequence[GoldSession], detections: Detections, codes: Sequence[str]) -> float | None:
    turns: list[Scored] = []
    for each in gold:
        detection = detections.get(each.session.id, Detection({}))
        leads = (lead for lead in (*detection.findings, *detection.doubts) if lead.code in codes)
        scores = {lead.turn: lead.score for lead in sorted(leads, key=lambda lead: lead.score)}
        smelly = {turn for (turn, code), is_present in each.labels.items() if is_present and code in codes}
        turns += [(scores.get(turn, -math.inf), turn in smelly) for turn in {turn for turn, _ in each.labels}]
    return top_fifth(turns) if any(is_smelly for _, is_smelly in turns) else None


def mistakes(gold: Sequence[GoldSession], detections: Detections) -> Iterator[Mistake]:
    for each, outcomes in zip(gold, _outcomes(gold, detections), strict=True):
        detection = detections.get(each.session.id)
        found = {(finding.turn, finding.code): finding for finding in detection.findings} if detection else {}
        for cell, outcome in sorted(outcomes.items()):
            if outcome in (_FALSE_ALARM, _MISS):
                yield Mistake(each, *cell, found.get(cell))
            elif outcome == _UNSCORED_YES:
                yield Mistake(each, *cell, None, was_judged=False)


def compare(
    gold: Sequence[GoldSession], first: Detections, second: Detections, codes: Sequence[str]
) -> tuple[dict[str, Difference], Difference]:
    """For each code on the turns that both judged, and pooled as in `evaluate`. Both meet the same resamples."""
    ours, theirs = _outcomes(gold, first), _outcomes(gold, second)
    clusters = [each.family for each in gold]

    def tally() -> Floats:
        return np.concatenate([_tally(gold, codes, ours), _tally(gold, codes, theirs)], axis=2)

    pooled = _difference(tally().sum(axis=1), clusters)
    for one, other in zip(ours, theirs, strict=True):
        for cell in [cell for cell in one if max(one[cell], other[cell]) >= _UNSCORED_YES]:
            del one[cell], other[cell]
    shared = tally()
    return {code: _difference(shared[:, place], clusters) for place, code in enumerate(codes)}, pooled


def _outcomes(gold: Sequence[GoldSession], detections: Detections) -> list[dict[tuple[int, str], int]]:
    outcomes = []
    for each in gold:
        detection = detections.get(each.session.id, Detection({}))
        found = {(finding.turn, finding.code) for finding in detection.findings}
        outcomes.append(
            {
                cell: _outcome(present, cell in found, cell[1] in detection.judged.get(cell[0], ()))
                for cell, present in each.labels.items()
            }
        )
    return outcomes


def _outcome(is_present: bool, is_found: bool, is_judged: bool) -> int:
    if not is_judged:
        return _UNSCORED_YES if is_present else _UNSCORED_NO
    if is_found:
        return _HIT if is_present else _FALSE_ALARM
    return _MISS if is_present else _CLEAN


def _tally(gold: Sequence[GoldSession], codes: Sequence[str], outcomes: list[dict[tuple[int, str], int]]) -> Floats:
    places = {code: place for place, code in enumerate(codes)}
    tally = np.zeros((len(gold), len(codes), 6))
    for row, cells in enumerate(outcomes):
        for (_, code), outcome in cells.items():
            if code in places:
                tally[row, places[code], outcome] += 1
    return tally


def _score(rows: Floats, clusters: Sequence[str], *, is_pooled: bool = False) -> Score:
    total = rows.sum(axis=0).astype(int).tolist()
    support = total[_HIT] + total[_MISS] + total[_UNSCORED_YES]
    misses = total[_MISS] + total[_UNSCORED_YES] * is_pooled
    counts = (support, total[_HIT], total[_FALSE_ALARM], misses, total[_UNSCORED_YES] + total[_UNSCORED_NO])
    if not sum(total[:_UNSCORED_YES]):
        reason = "Not covered: the detector judged none of these turns." if counts[-1] else "No turn has a gold label."
        return Score(*counts, *[Estimate.undefined(reason)] * 5)
    no_smell = "The gold has no such smell on the judged turns."
    kappa = "Kappa is not pooled over codes." if is_pooled else "The detector and the gold both use one category only."
    reasons = ["The detector found nothing.", no_smell, no_smell, kappa, no_smell]
    estimates = cluster_bootstrap(
        rows, lambda totals: _figures(totals, is_pooled), clusters=clusters, undefined=reasons
    )
    return Score(*counts, *estimates)


def _figures(totals: Floats, is_pooled: bool) -> Floats:
    hit, alarm, miss, clean, unscored_yes, unscored_no = totals.T
    if is_pooled:
        miss, clean = miss + unscored_yes, clean + unscored_no
    yes = np.where(hit + miss > 0, hit + miss, np.nan)
    kappa = 2 * (hit * clean - miss * alarm) / ((hit + alarm) * (alarm + clean) + (hit + miss) * (miss + clean))
    figures = [hit / (hit + alarm), hit / yes, 2 * hit / (hit + alarm + yes), kappa * (np.nan if is_pooled else 1)]
    return np.column_stack([*figures, 2 * yes / (2 * yes + alarm + clean)])


def _difference(rows: Floats, clusters: Sequence[str]) -> Difference:
    def figures(totals: Floats) -> Floats:
        first, second = (_figures(half, is_pooled=True)[:, 2] for half in (totals[:, :6], totals[:, 6:]))
        return np.column_stack([first, second, first - second])

    reason = "The turns that both judged have no such smell."
    if not rows.any():
        return Difference(0, *[Estimate.undefined("There is no turn that both judged.")] * 3)
    support = int(rows[:, [_HIT, _MISS, _UNSCORED_YES]].sum())
    return Difference(support, *cluster_bootstrap(rows, figures, clusters=clusters, undefined=reason))
