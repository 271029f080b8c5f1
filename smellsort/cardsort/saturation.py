"""New codes against sessions, in the order in which the sessions were coded."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Saturation:
    codes_so_far: tuple[int, ...]
    """After each session."""

    @property
    def sessions(self) -> int:
        return len(self.codes_so_far)

    @property
    def codes(self) -> int:
        return max(self.codes_so_far, default=0)

    @property
    def last_new(self) -> int:
        """The number of the session that brought the last new code; 0 if none did."""
        return self.codes_so_far.index(self.codes) + 1 if self.codes else 0

    @property
    def sessions_since(self) -> int:
        return self.sessions - self.last_new


def saturation(sessions: Iterable[Iterable[Hashable]]) -> Saturation:
    """`sessions` gives the codes found in each. A session with none counts too: it is evidence of saturation."""
    seen: set[Hashable] = set()
    counts = []
    for codes in sessions:
        seen.update(codes)
        counts.append(len(seen))
    return Saturation(tuple(counts))
