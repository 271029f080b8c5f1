"""A turn as numbers: named signals, then hashed words. Hashing keeps the corpus's text out of a saved model."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smellsort.chat import Session, Side
from smellsort.detection.protocol import Finding
from smellsort.detection.rules import CODES, LOOK_BACK, RulesDetector, cues
from smellsort.detection.rules.exchange import Exchange, overlap, read_exchanges
from smellsort.intervals import Floats

VERSION = "2"

# Those of the rules' signals that are not among the others, with the words in which a reason names them.
_OF_RULES = {
    "reply_asks": "a reply that asks for more",
    "no_request": "a paste with no request",
    "reply_describes": "a reply that only describes",
    "points_at_nothing": "a reference to something missing",
    "breaks_off": "a request that breaks off",
    "error_without_code": "an error without its code",
    "bare_failure": "a failure without a symptom",
    "same_code": "unchanged code",
    "same_text": "text like that of an earlier reply",
    "new_words": "words that are new to the chat",
    "gets_no_further": "a reply cut off at the same place",
    "let_down": "a user who was let down",
    "same_failure": "the same failure again",
    "asked_again": "a request made again",
}
# A saved model refers to signals by their place, so new ones go at the end, with a new VERSION.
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
    *_OF_RULES.values(),
    "the length of the prompt",
    "the length of the reply",
    "a question",
    "an apology",
    "statements lost since the last reply",
    "statements added since the last reply",
    "an apology next",
    "a next request like this one or an earlier one",
)
SIGNALS_BY_VERSION = {"1": 22, VERSION: len(SIGNALS)}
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

    @property
    def signals(self) -> Floats:
        return self.values[: len(SIGNALS)]


def session_features(session: Session, *, live: bool) -> list[Features]:
    exchanges, rules = read_exchanges(session), RulesDetector(live=live)
    by_rules: dict[int, dict[str, Finding]] = {turn.number: {} for turn in session.turns}
    evidence: dict[int, dict[str, float]] = {turn.number: {} for turn in session.turns}
    for now, seen in rules.suspicions(exchanges):
        by_rules[now.number].setdefault(seen.code, rules.weighed(now, seen))
        evidence[now.number].update(seen.evidence)
    rows = []
    for place, now in enumerate(exchanges):
        earlier = exchanges[max(0, place - LOOK_BACK) : place]
        following = exchanges[place + 1] if not live and place + 1 < len(exchanges) else None
        rows.append(_features(now, earlier, following, by_rules[now.number], evidence[now.number]))
    return rows


def _features(
    now: Exchange,
    earlier: Sequence[Exchange],
    following: Exchange | None,
    by_rules: dict[str, Finding],
    evidence: dict[str, float],
) -> Features:
    # The latest wins a tie.
    closest = max(reversed(earlier), key=lambda before: overlap(now.reply_terms, before.reply_terms), default=None)
    last_code = next((before.statements for before in reversed(earlier) if before.statements), frozenset())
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
        bool(cues.CLAIMS_FIX.search(now.opening) or cues.APOLOGY.search(now.opening)),
        overlap(now.reply_terms, closest.reply_terms) if closest else 0,
        max((overlap(now.statements, before.statements) for before in earlier), default=0),
        bool(earlier) and 0 < len(now.statements) < 0.8 * len(earlier[-1].statements),
        bool(following and following.reports_failure),
        *(evidence.get(name, 0) for name in _OF_RULES),
        math.log1p(len(now.turn.prompt)) / 5,
        math.log1p(len(now.written)) / 5,
        "?" in now.request,
        bool(cues.APOLOGY.search(now.opening)),
        math.log1p(len(last_code - now.statements)) / 3 if last_code & now.statements else 0,
        math.log1p(len(now.statements - last_code)) / 3,
        bool(following and cues.APOLOGY.search(following.opening)),
        max(overlap(following.request_terms, each.request_terms) for each in (*earlier, now)) if following else 0,
    ]
    columns, values, words = list(range(len(SIGNALS))), list(map(float, signals)), []
    for place, (side, terms) in enumerate(zip(_SIDES, (now.prompt_terms, now.reply_terms), strict=True)):
        for term in sorted(terms):
            columns.append(len(SIGNALS) + place * _BUCKETS + zlib.crc32(term.encode()) % _BUCKETS)
            values.append(1 / math.sqrt(len(terms)))
            words.append((side, term))
    closest_turn = closest.number if closest else None
    return Features(now.number, np.array(columns), np.array(values), words, closest_turn, by_rules, now)
