"""Sample sizes and seeded draws.

A draw ranks the frame by SHA-256 of the seed and each id, and takes the first. It therefore depends on nothing else:
not on the order of the frame, the database, the machine or the version of Python.
"""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist

from smellsort.errors import InputError

ALGORITHM = "The sessions were ranked by the SHA-256 hash of “<seed>:<session id>”, and taken in that order."


@dataclass(frozen=True, slots=True)
class Drawn:
    id: str
    stratum: str
    probability: float


def z_score(confidence: float) -> float:
    # Less is no level that anyone wants, but 0.95 typed where 95 was meant.
    if not 0.5 <= confidence < 1:
        raise InputError(f"The confidence level must be at least 50% and below 100%, not {confidence * 100:g}%.")
    return NormalDist().inv_cdf((1 + confidence) / 2)


def cochran_size(frame: int, confidence: float = 0.95, margin: float = 0.05) -> int:
    """The size that estimates one proportion, taken as 0.5, with the correction for a finite frame."""
    unbounded = _unbounded_size(confidence, margin)
    return min(frame, math.ceil(unbounded / (1 + (unbounded - 1) / frame) - 1e-9)) if frame else 0


def cochran_formula(frame: int, confidence: float = 0.95, margin: float = 0.05) -> str:
    """The calculation with its numbers, for a page or a methods section."""
    unbounded, size = f"{_unbounded_size(confidence, margin):.2f}", cochran_size(frame, confidence, margin)
    return (
        f"n₀ = {z_score(confidence):.2f}² × 0.5 × 0.5 / {margin:g}² = {unbounded}; "
        f"n = {unbounded} / (1 + ({unbounded} − 1) / {frame:,}), rounded up to {size:,}"
    )


def margin_of_error(frame: int, size: int, confidence: float = 0.95) -> float:
    """The widest margin on a proportion that a simple random sample of this size gives."""
    return 0.0 if size >= frame else z_score(confidence) * math.sqrt(0.25 / size * (frame - size) / (frame - 1))


def _unbounded_size(confidence: float, margin: float) -> float:
    if not 0 < margin < 1:
        raise InputError("The margin must lie between 0% and 100%.")
    return z_score(confidence) ** 2 * 0.25 / margin**2


def rank(seed: int, item: str) -> bytes:
    return hashlib.sha256(f"{seed}:{item}".encode()).digest()


def draw(frame: Iterable[str], size: int, seed: int, *, taken: Collection[str] = ()) -> list[str]:
    """A simple random sample. With the ids already `taken`, it gives the next draws, as replacements."""
    return heapq.nsmallest(size, (item for item in frame if item not in taken), key=lambda item: rank(seed, item))


def draw_stratified(strata: Mapping[str, str], size: int, seed: int, *, equal: bool = False) -> list[Drawn]:
    """A sample from `{id: stratum}` in seeded order, with each item's chance of inclusion."""
    counts = Counter(strata.values())
    shares = allocate(counts, size, equal=equal)
    members: dict[str, list[str]] = {stratum: [] for stratum in counts}
    for item, stratum in strata.items():
        members[stratum].append(item)
    drawn = [
        Drawn(item, stratum, share / counts[stratum])
        for stratum, share in shares.items()
        for item in draw(members[stratum], share, seed)
    ]
    # Ranks within a small stratum run higher, so a second hash mixes the strata evenly through the order.
    return drawn if len(counts) == 1 else sorted(drawn, key=lambda one: rank(seed, f"order:{one.id}"))


def allocate(counts: Mapping[str, int], size: int, *, equal: bool = False) -> dict[str, int]:
    """How many to draw from each stratum: in proportion (Sainte-Laguë) or equally, and at least one from each."""
    if size > sum(counts.values()):
        raise InputError(f"A sample of {size:,} cannot be drawn from a frame of {sum(counts.values()):,}.")
    if size < len(counts):
        raise InputError(f"A sample of {size:,} cannot cover {len(counts):,} strata. Draw more, or do not stratify.")
    shares = dict.fromkeys(sorted(counts), 1)

    def claim(stratum: str) -> tuple[float, str]:
        return (2 * shares[stratum] + 1) / (1 if equal else counts[stratum]), stratum

    waiting = sorted(claim(stratum) for stratum in shares if counts[stratum] > 1)
    for _ in range(size - len(shares)):
        _, stratum = heapq.heappop(waiting)
        shares[stratum] += 1
        if shares[stratum] < counts[stratum]:
            heapq.heappush(waiting, claim(stratum))
    return shares
