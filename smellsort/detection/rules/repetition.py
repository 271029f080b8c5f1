"""Repetitive response: the same code or answer again, although the user wanted something else.

Likeness alone says little, since a real fix leaves most of a program as it was. So an edit in place counts as a fix,
and a repeat is code that is unchanged, that goes back to an older reply's, or that is only worded anew.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange, overlap
from smellsort.detection.rules.listing import Listing, is_import
from smellsort.detection.rules.occasions import Occasion, occasions, tells_nothing_new

CODE = "repetitive_response"
_NAME = re.compile(r"(?<![.\w])\w+")
_ASSIGNED = re.compile(r"(?<![.\w(,])(?<!, )(\w+) :?= ")
# How sure it is that something new was due, where that is less than certain.
_WEIGHT = {Occasion.CHANGE: 0.85, Occasion.OTHER: 0.55, Occasion.QUESTION: 0.45}
# The overlap of words from which advice counts as the same.
_SAME_ADVICE = {
    Occasion.SAME_FAILURE: 0.45,
    Occasion.ASKED_AGAIN: 0.6,
    Occasion.FAILURE: 0.65,
    Occasion.APOLOGY: 0.7,
    Occasion.CHANGE: 0.9,
}
# Pairs of characters recur less often than words do.
_SPACELESS_GAIN = 1.25
_NEARLY_ALL = 0.85
_MOST = 0.7
_FEW_WORDS = 12

Likeness = tuple[float, str, str]


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    if not earlier or not now.has_reply:
        return
    if now.request_length < 60 and cues.CONTINUE.search(now.request):
        yield from _started_over(now, earlier[-1], score=0.7)
        return
    causes = occasions(now, earlier)
    if Occasion.ASKED_AGAIN not in causes and _asks_for_a_repeat(now):
        # Unless the reply is no fuller or plainer than the last, and so not what was asked for either.
        is_partial = now.is_cut_off or any(listing.elision for listing in now.listings)
        yield from _started_over(now, earlier[-1], score=0.6 if is_partial else 0.4)
        return
    for before, occasion in zip(earlier, causes, strict=True):
        likenesses = [*_same_code(now, before, earlier, occasion), *_same_advice(now, before, occasion)]
        for likeness, what, quote in likenesses:
            score = round(likeness * _weight(now, occasion), 2)
            reason = f"{occasion.value}, yet {what} of turn {before.number}."
            yield Finding(now.number, CODE, score, before.number, quote, reason)


def _asks_for_a_repeat(now: Exchange) -> bool:
    if cues.REVERT.search(now.request):
        return True
    if now.reports_failure or not cues.SHOW_AGAIN.search(now.request):
        return False
    return not cues.CHANGE.search(now.request) or bool(cues.COSMETIC.search(now.request))


def _weight(now: Exchange, occasion: Occasion) -> float:
    """An answer to a question may quote the code that it explains, but then the words are the larger part."""
    if occasion is Occasion.QUESTION and len(now.code) > len(now.explanation):
        return _WEIGHT[Occasion.OTHER]
    return _WEIGHT.get(occasion, 1.0)


def _same_code(now: Exchange, before: Exchange, earlier: Sequence[Exchange], occasion: Occasion) -> Iterator[Likeness]:
    if not now.listings or now.statements.isdisjoint(before.statements):
        return
    main = max(now.listings, key=lambda listing: len(listing.code))
    if all(map(is_import, main.statements)):
        return
    old = max(before.listings, key=main.shares)
    yield from _unchanged(now, before, main, old)
    if occasion.is_grievance:
        yield from _recycled(now, before, earlier)
        yield from _no_further(now, before, earlier, main, old)
    if tells_nothing_new(now, occasion):
        yield from _reworded(now, before, main, old)
    if (shared := main.shares(old)) >= 0.5:
        yield 0.4 * shared, f"{shared:.0%} of the code is that", main.quote()


def _unchanged(now: Exchange, before: Exchange, main: Listing, old: Listing) -> Iterator[Likeness]:
    new = now.statements - before.statements
    is_large = len(main.rows) > 2
    if main.sequence == old.sequence and _mends_syntax(main, old):
        return
    if main.sequence == old.sequence and not new:
        yield 0.95 if is_large else 0.6, "the code is, comments and spacing apart, that", main.quote()
    elif not new and (_is_excerpt(main, old) or (main.statements == old.statements and _is_excerpt(old, main))):
        yield 0.7 if is_large else 0.4, "every line of the code is already in that", main.quote()
    elif new and new <= main.statements and len(main.rows) == len(old.rows) > 2 and _skeleton(main) == _skeleton(old):
        yield 0.55, "the code differs only in its variables' names from that", main.quote()
    elif main.sequence == old.sequence and is_large and len(main.code) > _NEARLY_ALL * len(now.code):
        yield 0.6 if main is now.listings[0] else 0.4, "the main block of code is that", main.quote()


def _recycled(now: Exchange, before: Exchange, earlier: Sequence[Exchange]) -> Iterator[Likeness]:
    """A block comes again among others. New code that leads the reply, edits a block or is most of it is the fix."""
    copy = next((new for new in now.listings for old in before.listings if _is_copy(new, old)), None)
    if not copy:
        return
    fresh = _fresh(now, earlier)
    is_fixed = (
        len(fresh) > len(now.statements) / 2
        or len(fresh & now.listings[0].statements) > len(now.listings[0].statements) / 2
        or any(fresh & new.statements and _is_edit(new, old) for new in now.listings for old in before.listings)
    )
    yield 0.35 if is_fixed else 0.6, "a whole block of code is that", copy.quote()


def _no_further(
    now: Exchange, before: Exchange, earlier: Sequence[Exchange], main: Listing, old: Listing
) -> Iterator[Likeness]:
    """The code differs from `old`, but only by what the session has had already."""
    if len(main.rows) < 5 or main.shares(old) < _MOST:
        return
    if now.statements - before.statements and now.pastes_code and not _fresh(now, earlier):
        yield 0.55, "the code has no line that the user did not paste or have from that", main.quote()
    later = [main.shares(other) for each in earlier if each.number > before.number for other in each.listings]
    is_left_behind = 0.3 <= max(later, default=0) < main.shares(old)
    if is_left_behind and main.shares(old) >= _NEARLY_ALL and old.shares(main) >= _MOST and not now.pastes_code:
        yield 0.55, "the code goes back to nearly that", main.quote()


def _reworded(now: Exchange, before: Exchange, main: Listing, old: Listing) -> Iterator[Likeness]:
    """Given nothing to go on, a model often writes the same solution afresh, where a fix would edit a few lines."""
    if len(main.rows) < 5 or main.shares(old) >= _MOST or not 0.6 <= len(main.rows) / len(old.rows) <= 1 / 0.6:
        return
    # A long program keeps most of its words through any change, so their number is bounded too.
    new = main.words - old.words
    if len(new) <= min(_FEW_WORDS, (1 - _MOST) * len(main.words)):
        yield 0.55, "the code is written anew in nearly the same words as that", main.quote()


def _fresh(now: Exchange, earlier: Sequence[Exchange]) -> frozenset[str]:
    return now.statements.difference(now.pasted, *(each.statements | each.pasted for each in earlier))


def _is_copy(new: Listing, old: Listing) -> bool:
    is_part = len(new.rows) > 3 and new.statements <= old.statements and _is_excerpt(new, old)
    return is_part and not (new.sequence == old.sequence and _mends_syntax(new, old))


def _mends_syntax(new: Listing, old: Listing) -> bool:
    return new.code != old.code and new.syntax != old.syntax


def _is_edit(new: Listing, old: Listing) -> bool:
    return len(new.rows) > 3 and new.shares(old) >= 0.5


def _skeleton(listing: Listing) -> str:
    """The code with the names that it assigns numbered in order. A name that was used undefined stays, and differs."""
    code = "\n".join(" ".join(listing.lines[row].split()) for row in listing.rows)
    numbers = {name: f"v{number}" for number, name in enumerate(dict.fromkeys(_ASSIGNED.findall(code)))}
    return _NAME.sub(lambda found: numbers.get(found[0], found[0]), code)


def _is_excerpt(part: Listing, whole: Listing) -> bool:
    """Taking lines out of the middle, or putting them in another order, may be a real fix."""
    inner, outer = ("\n".join(["", *(s for s in each.sequence if not is_import(s)), ""]) for each in (part, whole))
    return inner in outer and (len(part.rows) < len(whole.rows) * 0.8 or part.statements == whole.statements)


def _same_advice(now: Exchange, before: Exchange, occasion: Occasion) -> Iterator[Likeness]:
    """For replies that are mostly words. In a new version of some code, one changed line can be the whole point."""
    if occasion not in _SAME_ADVICE or len(now.explanation) < max(40, 1.5 * len(now.code)):
        return
    if now.turn.reply == before.turn.reply:
        yield 0.95, "the reply is word for word that", now.quote()
    is_revision = any(_is_edit(new, old) for new in now.listings for old in before.listings)
    if is_revision and not now.statements <= before.statements:
        return
    # Two answers to one request share its words in any case.
    given = now.prompt_terms if occasion is Occasion.ASKED_AGAIN else frozenset()
    shared = overlap(now.reply_terms - given, before.reply_terms - given)
    # A few words are soon the same by chance.
    least = _SAME_ADVICE[occasion] if len(now.reply_terms) >= 20 else _SAME_ADVICE[Occasion.CHANGE]
    margin = shared * (_SPACELESS_GAIN if now.is_spaceless and occasion.is_grievance else 1) - least
    if margin > -0.2 and shared >= 0.35:
        quote = max(now.explanation.split("\n"), key=len).strip()[:200]
        score = min(0.85, 0.5 / _weight(now, occasion) + 1.5 * margin)
        yield score, f"the answer shares {shared:.0%} of its words with that", quote


def _started_over(now: Exchange, before: Exchange, score: float) -> Iterator[Finding]:
    """Starting again is a repeat only if it gets no further."""
    if not now.statements <= before.statements:
        return
    reply, last = now.turn.reply[:8000], before.turn.reply[:8000]
    is_stuck = now.is_cut_off and len(now.statements) > 5
    if is_stuck or (len(reply) > 200 and Indel.normalized_similarity(reply, last, score_cutoff=0.9)):
        reason = f"The user wanted more than turn {before.number} gave, yet the reply gets no further."
        yield Finding(now.number, CODE, score, before.number, now.quote(), reason)
