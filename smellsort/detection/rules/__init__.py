"""The `rules` detector: local, with no model and no key, for the built-in smells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from smellsort.chat import Session
from smellsort.detection.protocol import (
    DOUBTFUL,
    Detection,
    DetectorOptions,
    DetectorProfile,
    Finding,
    strongest_by_threshold,
)
from smellsort.detection.rules import breakdown, compliance, incomplete, repetition, rollback, signatures
from smellsort.detection.rules.exchange import Exchange, read_exchanges
from smellsort.detection.rules.suspicion import Suspicion
from smellsort.detection.rules.weights import CHECKS, FITTED
from smellsort.disentangle.weights import chance, log_odds

VERSION = "3"
# All that a rule exists for. Saved models of the learned detector rest on this order.
CODES = (
    incomplete.CODE,
    compliance.OMISSION,
    compliance.VIOLATION,
    signatures.CODE,
    breakdown.CODE,
    rollback.CODE,
    repetition.CODE,
)
PROMPT_CODES = frozenset({incomplete.CODE})
COVERED = (incomplete.CODE, repetition.CODE)
NOT_COVERED = {
    "ambiguous_instruction": "Telling the readings of a request apart takes an understanding of it.",
    "cross_turn_inconsistency": "Telling whether two statements contradict each other takes an understanding of them.",
} | {code: "The rule is not right often enough, so it gives doubts only." for code in CODES if code not in COVERED}
# In log-odds. It makes a finding of what is about one time in three a smell, and findings as a whole over half right.
TOWARDS_FINDING = 0.7
MIN_DOUBT = 0.1
# Keeps the work on a very long session linear. Instructions are carried forward, and so are not bound by it.
LOOK_BACK = 20


class RulesDetector:
    def __init__(self, *, live: bool = False, weights: Mapping[str, Mapping[str, float]] = FITTED) -> None:
        self.weights = weights
        self.profile = DetectorProfile(
            "rules", VERSION, COVERED, sees_later_turns=not live, not_covered=NOT_COVERED, reads_steps=True
        )

    def detect(self, session: Session) -> Detection:
        return self.judge(read_exchanges(session))

    def judge(self, exchanges: Sequence[Exchange]) -> Detection:
        scored = ((now, self.weighed(now, seen)) for now, seen in self.suspicions(exchanges))
        findings, doubts = strongest_by_threshold(now.placed(each) for now, each in scored if each.score >= MIN_DOUBT)
        return Detection({now.number: _judgeable(now) for now in exchanges}, findings, doubts)

    def suspicions(self, exchanges: Sequence[Exchange]) -> Iterator[tuple[Exchange, Suspicion]]:
        for place, now in enumerate(exchanges):
            earlier = exchanges[max(0, place - LOOK_BACK) : place]
            has_next = self.profile.sees_later_turns and place + 1 < len(exchanges)
            found = list(incomplete.find(now, earlier, exchanges[place + 1] if has_next else None))
            if earlier and now.has_reply:
                for rule in (compliance, signatures, breakdown, rollback, repetition):
                    found += rule.find(now, earlier)
            yield from ((now, suspicion) for suspicion in found)

    def weighed(self, now: Exchange, seen: Suspicion) -> Finding:
        weights = self.weights[seen.code if seen.code in COVERED else CHECKS]
        score = round(chance(weights["bias"] + log_odds(seen.evidence, weights) + TOWARDS_FINDING), 3)
        finding = Finding(now.number, seen.code, score, seen.earlier_turn, seen.quote, seen.reason, seen.side)
        return finding if seen.code in COVERED else replace(finding, score=min(score, DOUBTFUL))


def from_options(options: DetectorOptions) -> RulesDetector:
    return RulesDetector(live=options.live)


def _judgeable(now: Exchange) -> frozenset[str]:
    """A missing prompt or reply cannot be called clean."""
    about_prompt = PROMPT_CODES if now.turn.prompt.strip() else frozenset()
    return about_prompt | {repetition.CODE} if now.has_reply else about_prompt
