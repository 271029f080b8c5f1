"""What either method says of a conversation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from smellsort.chat import Turn
from smellsort.disentangle.signals import Signals
from smellsort.errors import InputError

UNSURE_BELOW = 0.8


@dataclass(frozen=True, slots=True)
class CodingSession:
    """Turn numbers in order, and programming languages with the most written first."""

    turns: tuple[int, ...]
    languages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Split:
    """A turn in no session is not about coding. `confidence` is that of the closest call, from 0.5 to 1."""

    sessions: tuple[CodingSession, ...]
    confidence: float


def coding_session(turns: Sequence[Signals]) -> CodingSession:
    written = sum((turn.languages for turn in turns), Counter[str]())
    return CodingSession(tuple(turn.turn.number for turn in turns), tuple(name for name, _ in written.most_common()))


def split_as_given(turns: Sequence[Turn], groups: Iterable[Iterable[int]]) -> Split:
    """The split that a person or a model chose. Groups that name a turn twice, or an unknown one, are refused."""
    by_number = {turn.number: turn for turn in turns}
    ordered = sorted(sorted(group) for group in groups)
    if [] in ordered:
        raise InputError("A session needs at least one turn.")
    for number, count in Counter(number for group in ordered for number in group).items():
        if number not in by_number:
            raise InputError(f"This conversation has no turn {number}.")
        if count > 1:
            raise InputError(f"Turn {number} is named more than once, but can be in one session only.")
    return Split(tuple(coding_session([Signals(by_number[number]) for number in group]) for group in ordered), 1.0)


def carried_over(turns: Sequence[Turn], groups: Sequence[Sequence[int]], seen: int, proposed: Split) -> Split:
    """Keeps `groups` for the first `seen` turns of a conversation that has grown, and places the rest as proposed."""
    kept = [list(group) for group in groups]
    home = {number: group for group in kept for number in group}
    for session in proposed.sessions:
        added = [number for number in session.turns if number > seen and number not in home]
        if earlier := [number for number in session.turns if number in home]:
            home[earlier[-1]] += added
        elif added:
            kept.append(added)
    return Split(split_as_given(turns, kept).sessions, proposed.confidence)
