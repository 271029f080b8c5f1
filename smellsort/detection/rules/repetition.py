"""Repetitive response: the same code or answer again, although the user wanted something else.

Likeness alone says little, since a real fix leaves most of a program as it was. What counts is that nothing is new.
"""

import math
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange, overlap
from smellsort.detection.rules.listing import is_import
from smellsort.detection.rules.suspicion import Suspicion
from smellsort.detection.rules.wording import terms
from smellsort.languages import NOT_CODE

CODE = "repetitive_response"
_MIN_REPLY = 40
_MAX_COMPARED = 4000
_MIN_SHARED_WORDS = 0.35
_ALIKE = 0.55
_SAME_ERROR = 0.85
_MANY_TERMS = 15
_NEARLY_ALL = 0.8
_OCCASIONS = {
    "same_failure": "The user reported the same failure again",
    "asked_again": "The user asked again",
    "let_down": "The last answer had not served",
}


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    # The latest wins a tie.
    before = max(reversed(earlier), key=lambda each: _shared_code(now, each) + _shared_words(now, each))
    if len(now.written) < _MIN_REPLY or _shared_words(now, before) < _MIN_SHARED_WORDS:
        return
    asked_again = not now.reports_failure and any(
        _restates(now, each, earlier) for each in earlier if each.number <= before.number
    )
    is_stuck = now.is_cut_off and _shared_code(now, before) > _NEARLY_ALL
    if not (asked_again or is_stuck) and _asks_for_a_repeat(now):
        return
    new_words = now.reply_terms.difference(*(each.reply_terms for each in earlier))
    is_same = _is_same_code(now, before)
    evidence = {
        "same_code": is_same,
        "same_text": Indel.normalized_similarity(now.written[:_MAX_COMPARED], before.written[:_MAX_COMPARED]),
        "new_words": math.log1p(len(new_words)) / 2,
        "gets_no_further": is_stuck,
        "let_down": now.reports_failure or asked_again or bool(cues.APOLOGY.search(now.opening)),
        "same_failure": now.reports_failure and _persists(now, before),
        "asked_again": asked_again,
    }
    occasion = next((words for name, words in _OCCASIONS.items() if evidence[name]), "The user wrote something new")
    what = "the code is" if is_same else f"the answer shares {_shared_words(now, before):.0%} of its words with"
    yield Suspicion(CODE, evidence, before.number, now.quote(), f"{occasion}, yet {what} that of turn {before.number}.")


def _shared_code(now: Exchange, before: Exchange) -> float:
    return len(now.statements & before.statements) / (len(now.statements) or 1)


def _shared_words(now: Exchange, before: Exchange) -> float:
    return max(overlap(now.reply_terms, before.reply_terms), _shared_code(now, before))


def _is_same_code(now: Exchange, before: Exchange) -> bool:
    """Comments and spacing apart. Brackets and indentation count, since they can be the whole fix."""
    main = max(now.listings, key=lambda listing: len(listing.code), default=None)
    if main is None or main.language == NOT_CODE or all(map(is_import, main.statements)):
        return False
    edited = (new for new in now.listings for old in before.listings if len(new.rows) > 3 and new.shares(old) >= 0.5)
    if any(not new.statements <= before.statements for new in edited):
        return False  # The fix is in another block.
    return any(main.sequence == old.sequence and main.syntax == old.syntax for old in before.listings)


def _asks_for_a_repeat(now: Exchange) -> bool:
    if cues.REVERT.search(now.request):
        return True
    wants_more = now.reports_failure or cues.CHANGE.search(now.request)
    return not wants_more and bool(cues.SHOW_AGAIN.search(now.request))


def _restates(now: Exchange, before: Exchange, earlier: Sequence[Exchange]) -> bool:
    """The same request, with nothing new that the reply could take up, such as the next input of a list."""
    if overlap(now.request_terms or now.prompt_terms, before.request_terms or before.prompt_terms) < _ALIKE:
        return False
    since = (each.reply_terms for each in earlier if each.number >= before.number)
    taken_up = (now.prompt_terms - before.prompt_terms) & now.reply_terms.difference(*since)
    return len(taken_up) <= (1 if len(now.request_terms) >= _MANY_TERMS else 0)


def _persists(now: Exchange, before: Exchange) -> bool:
    if not before.reports_failure:
        return False
    if now.error and before.error:
        # Two errors of one program share most of their trace, so only the message counts.
        message = terms(now.error)
        return len(message & before.prompt_terms) >= _SAME_ERROR * len(message)
    is_alike = overlap(now.request_terms, before.request_terms) >= _ALIKE
    return is_alike and len(now.request_terms - before.request_terms) < _MANY_TERMS
