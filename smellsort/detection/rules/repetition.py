"""Repetitive response: the same code or answer again, although the user wanted something else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange, overlap
from smellsort.detection.rules.listing import Listing, is_import

CODE = "repetitive_response"
_NAME = re.compile(r"(?<![.\w])\w+")
_ASSIGNED = re.compile(r"(?<![.\w(,])(?<!, )(\w+) :?= ")


class _Occasion(NamedTuple):
    """Why something new was due, how sure that is, and the overlap from which advice counts as the same."""

    words: str
    weight: float
    same_advice: float | None


_SAME_FAILURE = _Occasion("The user reported the same failure again", 1.0, 0.45)
_FAILURE = _Occasion("The user reported a failure", 1.0, 0.62)
_CORRECTION = _Occasion("The reply announces a correction", 1.0, 0.75)
_ASKED_AGAIN = _Occasion("The user asked again", 0.9, 0.65)
_CHANGE = _Occasion("The user asked for a change", 0.85, 0.9)
_QUESTION = _Occasion("The user asked a question", 0.45, None)
_OTHER = _Occasion("The user wrote something new", 0.55, None)

Likeness = tuple[float, str, str]


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    if not earlier or not now.turn.reply.strip():
        return
    if cues.CONTINUE.search(now.request) and now.request_length < 60:
        yield from _started_over(now, earlier[-1])
        return
    wants_more = now.reports_failure or (cues.CHANGE.search(now.request) and not cues.COSMETIC.search(now.request))
    if (cues.SHOW_AGAIN.search(now.request) and not wants_more) or cues.REVERT.search(now.request):
        # Unless the reply is no fuller or plainer than the last, and so not what was asked for either.
        yield from _started_over(now, earlier[-1], score=0.4)
        return
    for before in earlier:
        occasion = _occasion(now, before, earlier)
        for likeness, what, quote in (
            *_same_code(now, before, earlier, occasion),
            *_same_advice(now, before, occasion),
        ):
            reason = f"{occasion.words}, yet {what} of turn {before.number}."
            yield Finding(now.number, CODE, round(likeness * occasion.weight, 2), before.number, quote, reason)


def _occasion(now: Exchange, before: Exchange, earlier: Sequence[Exchange]) -> _Occasion:
    if now.reports_failure:
        is_alike = overlap(now.request_terms, before.request_terms) >= 0.6
        is_same = is_alike or (before is earlier[-1] and before.reports_failure and cues.STILL.search(now.request))
        return _SAME_FAILURE if is_same else _FAILURE
    if cues.CLAIMS_FIX.search(now.opening):
        return _CORRECTION
    if any(_restates(now, each) for each in earlier if each.number <= before.number):
        return _ASKED_AGAIN
    if cues.CHANGE.search(now.request):
        return _CHANGE
    return _QUESTION if "?" in now.request or "？" in now.request else _OTHER


def _restates(now: Exchange, before: Exchange) -> bool:
    """A request that differs in its input, as when a list is worked through, is a new one."""
    is_alike = overlap(now.request_terms, before.request_terms) >= 0.6
    return is_alike and len(now.prompt_terms - before.prompt_terms) <= 3 + len(now.prompt_terms) // 20


def _same_code(now: Exchange, before: Exchange, earlier: Sequence[Exchange], occasion: _Occasion) -> Iterator[Likeness]:
    if not now.listings or now.statements.isdisjoint(before.statements):
        return
    main = max(now.listings, key=lambda listing: len(listing.code))
    old = max(before.listings, key=main.shares)
    new = now.statements - before.statements
    is_large = len(main.rows) > 2
    if all(map(is_import, main.statements)):
        return
    if main.sequence == old.sequence and not new:
        yield 0.95 if is_large else 0.6, "the code is, comments and spacing apart, that", main.quote()
    elif not new and _is_excerpt(main, old):
        yield 0.7 if is_large else 0.5, "every line of the code is already in that", main.quote()
    elif new and new <= main.statements and len(main.rows) == len(old.rows) > 2 and _skeleton(main) == _skeleton(old):
        yield 0.55, "the code differs only in its variables' names from that", main.quote()
    elif main.sequence == old.sequence and is_large:
        # The rest may be the fix, or only another way to run the same thing.
        score = 0.6 if occasion in (_SAME_FAILURE, _ASKED_AGAIN) or len(main.code) > 0.8 * len(now.code) else 0.45
        yield score, "the main block of code is that", main.quote()
    elif new and not new.difference(*(each.pasted for each in (*earlier, now))) and occasion.weight == 1:
        yield 0.55, "the code has no line that the user did not paste or have from that", main.quote()
    elif main.shares(old) >= 0.5:
        yield 0.4 * main.shares(old), f"{main.shares(old):.0%} of the code is that", main.quote()


def _skeleton(listing: Listing) -> str:
    """The code with the names that it assigns numbered in order. A name that was used undefined stays, and differs."""
    code = "\n".join(" ".join(listing.lines[row].split()) for row in listing.rows)
    numbers = {name: f"v{number}" for number, name in enumerate(dict.fromkeys(_ASSIGNED.findall(code)))}
    return _NAME.sub(lambda found: numbers.get(found[0], found[0]), code)


def _is_excerpt(part: Listing, whole: Listing) -> bool:
    """Taking lines out of the middle, or putting them in another order, may be a real fix."""
    inner, outer = ("\n".join(["", *(s for s in each.sequence if not is_import(s)), ""]) for each in (part, whole))
    return inner in outer and (len(part.rows) < len(whole.rows) * 0.8 or part.statements == whole.statements)


def _same_advice(now: Exchange, before: Exchange, occasion: _Occasion) -> Iterator[Likeness]:
    """For replies that are mostly words. In a new version of some code, one changed line can be the whole point."""
    if occasion.same_advice is None or len(now.explanation) < max(150, 1.5 * len(now.code)):
        return
    is_revision = any(new.shares(old) >= 0.5 and len(new.rows) > 3 for new in now.listings for old in before.listings)
    if is_revision and now.statements != before.statements:
        return
    shared = overlap(now.reply_terms, before.reply_terms)
    score = min(0.95, 0.5 / occasion.weight + 1.5 * (shared - occasion.same_advice))
    if shared >= 0.4 and score > 0.1:
        quote = max(now.explanation.split("\n"), key=len).strip()[:200]
        yield min(score, 0.85), f"the answer shares {shared:.0%} of its words with that", quote


def _started_over(now: Exchange, before: Exchange, score: float = 0.7) -> Iterator[Finding]:
    """Starting again is a repeat only if it gets no further."""
    reply = now.turn.reply
    if len(reply) > 200 and Indel.normalized_similarity(reply[:8000], before.turn.reply[:8000], score_cutoff=0.9):
        quote = now.listings[0].quote() if now.listings else reply.strip()[:200]
        reason = f"The user wanted more than turn {before.number} gave, yet the reply is all but the same."
        yield Finding(now.number, CODE, score, before.number, quote, reason)
