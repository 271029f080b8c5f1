"""What a detector is given and what it answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from smellsort.chat import Session
from smellsort.codebook import Codebook
from smellsort.detection.gold import GoldSession
from smellsort.evidence import QuoteSide

if TYPE_CHECKING:
    from smellsort.llm import ModelClient

# A lower score is a doubt, and no finding.
THRESHOLD = 0.5
DOUBTFUL = THRESHOLD - 0.01


@dataclass(frozen=True, slots=True)
class Finding:
    """A smell on a turn. `quote` stands word for word in the turn's `side`, and `score` runs from 0 to 1.

    With the side `step` it stands in the text of the action with that index. `earlier_step` is of the same turn.
    """

    turn: int
    code: str
    score: float
    earlier_turn: int | None
    quote: str
    reason: str
    side: QuoteSide = "reply"
    step: int | None = None
    earlier_step: int | None = None
    against_instructions: bool = False


@dataclass(frozen=True, slots=True)
class Detection:
    """The answer for one session.

    `judged` gives, by turn, the codes that were looked for. A turn or code that is absent is unscored, not clean.
    `doubts` are the suspicions that were too weak to report, `dropped` counts findings whose evidence did not
    hold, and `failures` says why turns went unscored. `shortened` turns were judged without all that came before.
    """

    judged: Mapping[int, frozenset[str]]
    findings: tuple[Finding, ...] = ()
    doubts: tuple[Finding, ...] = ()
    dropped: int = 0
    failures: Mapping[int, str] = field(default_factory=dict)
    shortened: frozenset[int] = frozenset()
    unread: frozenset[int] = frozenset()  # Turns with steps, which the detector does not read.


@dataclass(frozen=True, slots=True)
class DetectorProfile:
    """What a run records about its detector. `not_covered` gives a reason for each code that it cannot judge."""

    name: str
    version: str
    codes: tuple[str, ...]
    sees_later_turns: bool
    not_covered: Mapping[str, str] = field(default_factory=dict)
    trained_on: frozenset[str] = frozenset()
    settings: Mapping[str, Any] = field(default_factory=dict)
    reads_steps: bool = False


@dataclass(frozen=True, slots=True)
class DetectorOptions:
    """What a detector's factory is given; each takes what it needs.

    A `live` detector judges a turn from that turn and the earlier ones alone. `examples` are the training
    split of a release. `check` asks a judge to check its findings in a second call.
    """

    live: bool = False
    saved_model: Path | None = None
    codebook: Codebook | None = None
    examples: Sequence[GoldSession] = ()
    client: "ModelClient | None" = None
    check: bool = False


class Detector(Protocol):
    @property
    def profile(self) -> DetectorProfile: ...

    def detect(self, session: Session) -> Detection: ...


def detect_covered(detector: Detector, session: Session) -> Detection:
    """The detection, in which a turn with tool calls is not covered unless the detector reads steps."""
    detection = detector.detect(session)
    unread = frozenset(turn.number for turn in session.turns if any(step.kind == "call" for step in turn.steps))
    if not unread or detector.profile.reads_steps:
        return detection
    return replace(
        detection,
        judged={turn: codes for turn, codes in detection.judged.items() if turn not in unread},
        findings=tuple(each for each in detection.findings if each.turn not in unread),
        doubts=tuple(each for each in detection.doubts if each.turn not in unread),
        unread=unread,
    )


def strongest_by_threshold(
    found: Iterable[Finding], threshold: float = THRESHOLD
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """The findings and the doubts. Of several on one turn and code, the one with the highest score is kept."""
    best = {(each.turn, each.code): each for each in sorted(found, key=lambda each: each.score)}
    kept = [best[cell] for cell in sorted(best)]
    return tuple(f for f in kept if f.score >= threshold), tuple(f for f in kept if f.score < threshold)
