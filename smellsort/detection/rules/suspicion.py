"""What a rule saw in a turn, before it is weighed."""

from collections.abc import Mapping
from dataclasses import dataclass

from smellsort.chat import Side


@dataclass(frozen=True, slots=True)
class Suspicion:
    """`evidence` holds the value of each named signal. A signal that it lacks counts as 0."""

    code: str
    evidence: Mapping[str, float]
    earlier_turn: int | None
    quote: str
    reason: str
    side: Side = "reply"
