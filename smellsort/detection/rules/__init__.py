"""The `rules` detector: local, with no model and no key, for the built-in smells."""

from collections.abc import Callable, Iterable, Sequence

from smellsort.chat import Session
from smellsort.detection.protocol import THRESHOLD, Detection, DetectorOptions, DetectorProfile, Finding
from smellsort.detection.rules import breakdown, compliance, hindsight, incomplete, repetition, rollback, signatures
from smellsort.detection.rules.exchange import Exchange, read_exchanges

VERSION = "2"
PROMPT_CODES = frozenset({incomplete.CODE})
CODES = (
    incomplete.CODE,
    compliance.OMISSION,
    compliance.VIOLATION,
    signatures.CODE,
    breakdown.CODE,
    rollback.CODE,
    repetition.CODE,
)
NOT_COVERED = {
    "ambiguous_instruction": "Telling the readings of a request apart takes an understanding of it.",
    "cross_turn_inconsistency": "Telling whether two statements contradict each other takes an understanding of them.",
}

# A rule sees a turn and those before it, and so can never lean on a later one.
Rule = Callable[[Exchange, Sequence[Exchange]], Iterable[Finding]]
_RULES: tuple[Rule, ...] = (
    incomplete.find,
    compliance.find,
    signatures.find,
    breakdown.find,
    rollback.find,
    repetition.find,
)
# Keeps the work on a very long session linear. Instructions are carried forward, and so are not bound by it.
_LOOK_BACK = 20


class RulesDetector:
    def __init__(self, *, live: bool = False) -> None:
        self.profile = DetectorProfile(
            "rules", VERSION, CODES, sees_later_turns=not live, not_covered=NOT_COVERED, reads_steps=True
        )

    def detect(self, session: Session) -> Detection:
        return self.judge(read_exchanges(session))

    def judge(self, exchanges: Sequence[Exchange]) -> Detection:
        suspicions: list[Finding] = []
        judged = {}
        for place, now in enumerate(exchanges):
            codes = judged[now.number] = _judgeable(now)
            earlier = exchanges[max(0, place - _LOOK_BACK) : place]
            found: Iterable[Finding] = [finding for rule in _RULES for finding in rule(now, earlier)]
            if self.profile.sees_later_turns and place + 1 < len(exchanges):
                found = hindsight.review(found, now, earlier, exchanges[place + 1])
            suspicions += map(now.placed, _strongest([finding for finding in found if finding.code in codes]))
        return Detection(
            judged,
            findings=tuple(finding for finding in suspicions if finding.score >= THRESHOLD),
            doubts=tuple(finding for finding in suspicions if finding.score < THRESHOLD),
        )


def from_options(options: DetectorOptions) -> RulesDetector:
    return RulesDetector(live=options.live)


def _judgeable(now: Exchange) -> frozenset[str]:
    """A missing prompt or reply cannot be called clean."""
    about_prompt = PROMPT_CODES if now.turn.prompt.strip() else frozenset()
    return about_prompt | (frozenset(CODES) - PROMPT_CODES) if now.has_reply else about_prompt


def _strongest(found: list[Finding]) -> Iterable[Finding]:
    """One finding a code. One fault gets one code, and what a rollback loses is part of the rollback."""
    best = {finding.code: finding for finding in sorted(found, key=lambda each: each.score)}
    if rollback.CODE in best and best[rollback.CODE].score >= THRESHOLD:
        best.pop(breakdown.CODE, None)
    return best.values()
