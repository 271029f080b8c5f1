"""The local method: join turns into threads by topic, then keep the threads that are about coding."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

from smellsort.chat import Turn
from smellsort.disentangle.coding import answers_with_program, coding_evidence, shows_code
from smellsort.disentangle.result import Split, coding_session
from smellsort.disentangle.signals import Signals
from smellsort.disentangle.threads import Thread, first_threads, with_joined
from smellsort.disentangle.weights import FITTED, Weights, chance, log_odds

# Leanings, in log-odds. A lost or halved session hides its smells, while a stray turn only costs reading time.
TOWARDS_JOINING = 0.7
TOWARDS_CODING = 1.0
BESIDE_CODING = 2.0  # For a thread whose conversation has another that is about coding.
LEAST_WITH_CODE = 1.0  # Pasted or untagged code settles the matter, though the call may be a close one.
WITH_PROGRAM = 4.0
SAME_FILES, OTHER_FILES = 3.0, -0.5  # For two threads of an agent, if they share all their files or none.

# Comparing every pair is quadratic, so a long chat is taken in stretches, each beside the threads last added to.
_STRETCH = 24
_OPEN_THREADS = 12


def split_locally(turns: Sequence[Turn], weights: Weights = FITTED) -> Split:
    """The coding sessions among a conversation's turns."""
    if not turns:
        return Split((), 1.0)
    threads, closest_join = find_threads([Signals(turn) for turn in turns], weights.link)
    odds = [_coding_odds(thread, weights.coding) for thread in threads]
    strongest = max(odds)
    if strongest <= 0:
        return Split((), round(chance(-strongest), 3))
    odds = [min(value + BESIDE_CODING, strongest) for value in odds]
    sessions = tuple(coding_session(thread) for thread, value in zip(threads, odds, strict=True) if value > 0)
    return Split(sessions, round(chance(min(closest_join, *map(abs, odds))), 3))


def find_threads(turns: list[Signals], weights: Mapping[str, float]) -> tuple[list[list[Signals]], float]:
    """The turns by topic, and the log-odds of the closest call."""
    if len(turns) == 1:
        return [turns], math.inf
    singles = first_threads(turns)
    threads: list[Thread] = []
    closest = math.inf
    for start in range(0, len(singles), _STRETCH):
        threads.sort(key=lambda thread: max(thread.places))
        joined, margin = _join_likeliest(threads[-_OPEN_THREADS:] + singles[start : start + _STRETCH], weights)
        threads[-_OPEN_THREADS:] = joined
        closest = min(closest, margin)
    in_order = sorted(sorted(thread.places) for thread in threads)
    return [[turns[place] for place in places] for places in in_order], closest


def _join_likeliest(threads: list[Thread], weights: Mapping[str, float]) -> tuple[list[Thread], float]:
    """Sure joins go first, so that the doubtful ones are judged between whole threads and not single turns."""
    threads = sorted(threads, key=lambda thread: min(thread.places))
    odds: dict[tuple[Thread, Thread], float] = {}
    closest = math.inf
    while len(threads) > 1:
        odds = {(a, b): odds.get((a, b)) or _joining_odds(a, b, weights) for a, b in combinations(threads, 2)}
        pair = max(odds, key=odds.__getitem__)
        closest = min(closest, abs(odds[pair]))
        if odds[pair] <= 0:
            break
        threads = with_joined(threads, *pair)
    return threads, closest


def _joining_odds(earlier: Thread, later: Thread, weights: Mapping[str, float]) -> float:
    """The benefit of the doubt needs something in common: a term, or at least that both hold code."""
    evidence = earlier.evidence(later)
    is_related = evidence["same_topic"] or (earlier.languages and later.languages)
    shared = earlier.shared_files(later)
    by_files = 0 if shared is None else OTHER_FILES + shared * (SAME_FILES - OTHER_FILES)
    return log_odds(evidence, weights) + (TOWARDS_JOINING if is_related else 0) + by_files


def _coding_odds(thread: list[Signals], weights: Mapping[str, float]) -> float:
    if any(map(answers_with_program, thread)):
        return WITH_PROGRAM
    odds = log_odds(coding_evidence(thread), weights) + TOWARDS_CODING
    return max(odds, LEAST_WITH_CODE) if any(map(shows_code, thread)) else odds
