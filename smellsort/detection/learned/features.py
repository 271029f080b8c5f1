"""A turn as numbers: named signals, then hashed words. Hashing keeps the corpus's text out of a saved model."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smellsort.chat import Session, Side
from smellsort.detection.protocol import Finding
from smellsort.detection.rules import CODES, RulesDetector, cues
from smellsort.detection.rules.exchange import Exchange, overlap, read_exchanges
from smellsort.intervals import Floats

# Changes whenever a feature does, since a saved model then no longer fits.
VERSION = "1"
SIGNALS = (
    *(f"the rule for {code}" for code in CODES),
    "a first turn",
    "a late turn",
    "a short request",
    "pasted code",
    "a reported failure",
    "a request for a change",
    "a request like an earlier one",
    "standing instructions",
    "standing bans",
    "a reply with code",
    "a reply that announces a correction",
    "a reply like an earlier one",
    "code like that of an earlier reply",
    "less code than the last reply",
    "a failure reported next",
)
_BUCKETS = 2**14
WIDTH = len(SIGNALS) + 2 * _BUCKETS
_SIDES: tuple[Side, ...] = ("prompt", "reply")


@dataclass(frozen=True, slots=True)
class Features:
    """A sparse row. `words` has the side and stem of each column after the signals."""

    turn: int
    columns: NDArray[np.intp]
    values: Floats
    words: list[tuple[Side, str]]
    closest_turn: int | None
    by_rules: dict[str, Finding]
    exchange: Exchange


def session_features(session: Session, *, live: bool) -> list[Features]:
    exchanges = read_exchanges(session)
    detection = RulesDetector(live=live).judge(exchanges)
    by_rules: dict[int, dict[str, Finding]] = {turn.number: {} for turn in session.turns}
    for finding in (*detection.findings, *detection.doubts):
        by_rules[finding.turn][finding.code] = finding
    rows = []
    for place, now in enumerate(exchanges):
        following = exchanges[place + 1] if not live and place + 1 < len(exchanges) else None
        rows.append(_features(now, exchanges[max(0, place - 20) : place], following, by_rules[now.number]))
    return rows


def _features(
    now: Exchange, earlier: Sequence[Exchange], following: Exchange | None, by_rules: dict[str, Finding]
) -> Features:
    # The latest wins a tie.
    closest = max(reversed(earlier), key=lambda before: overlap(now.reply_terms, before.reply_terms), default=None)
    signals = [
        *(2 * by_rules[code].score if code in by_rules else 0 for code in CODES),
        not earlier,
        min(len(earlier), 10) / 10,
        now.request_length < 40,
        now.pastes_code,
        now.reports_failure,
        bool(cues.CHANGE.search(now.request)),
        max((overlap(now.request_terms, before.request_terms) for before in earlier), default=0),
        any(not each.is_ban and each.turn < now.number for each in now.instructions),
        any(each.is_ban and each.turn < now.number for each in now.instructions),
        bool(now.listings),
        bool(cues.CLAIMS_FIX.search(now.opening)),
        overlap(now.reply_terms, closest.reply_terms) if closest else 0,
        max((overlap(now.statements, before.statements) for before in earlier), default=0),
        bool(earlier) and 0 < len(now.statements) < 0.8 * len(earlier[-1].statements),
        bool(following and following.reports_failure),
    ]
    columns, values, words = list(range(len(SIGNALS))), list(map(float, signals)), []
    for place, (side, terms) in enumerate(zip(_SIDES, (now.prompt_terms, now.reply_terms), strict=True)):
        for term in sorted(terms):
            columns.append(len(SIGNALS) + place * _BUCKETS + zlib.crc32(term.encode()) % _BUCKETS)
            values.append(1 / math.sqrt(len(terms)))
            words.append((side, term))
    closest_turn = closest.number if closest else None
    return Features(now.number, np.array(columns), np.array(values), words, closest_turn, by_rules, now)
