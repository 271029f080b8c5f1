"""Why a turn called for something other than an earlier reply."""

from collections.abc import Sequence
from enum import Enum

from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange, overlap
from smellsort.detection.rules.wording import terms

_ALIKE = 0.55
_SAME_ERROR = 0.85
_MANY_TERMS = 15


class Occasion(Enum):
    SAME_FAILURE = "The user reported the same failure again"
    FAILURE = "The user reported a failure"
    APOLOGY = "The reply apologises"
    ASKED_AGAIN = "The user asked again"
    CHANGE = "The user asked for a change"
    QUESTION = "The user asked a question"
    OTHER = "The user wrote something new"

    @property
    def is_grievance(self) -> bool:
        """Whether an earlier answer had let the user down, and was not merely to be built on."""
        return self not in (Occasion.CHANGE, Occasion.QUESTION, Occasion.OTHER)


def occasions(now: Exchange, earlier: Sequence[Exchange]) -> list[Occasion]:
    """One for each earlier turn. A request that is made again rejects every reply since it was first made."""
    if now.reports_failure:
        return [Occasion.SAME_FAILURE if _persists(now, each, earlier[-1]) else Occasion.FAILURE for each in earlier]
    first = next((each.number for each in earlier if _restates(now, each, earlier)), now.number)
    usual = _own_occasion(now)
    return [Occasion.ASKED_AGAIN if each.number >= first else usual for each in earlier]


def fails_again(now: Exchange, before: Exchange) -> bool:
    """Whether `now`, the turn after `before`, reports the failure that `before` did."""
    return now.reports_failure and _persists(now, before, before)


def tells_nothing_new(now: Exchange, occasion: Occasion) -> bool:
    return occasion is Occasion.ASKED_AGAIN or (occasion.is_grievance and now.is_curt)


def _restates(now: Exchange, before: Exchange, earlier: Sequence[Exchange]) -> bool:
    """The same request, with nothing new that the reply could take up, such as the next input of a list."""
    if overlap(now.request_terms or now.prompt_terms, before.request_terms or before.prompt_terms) < _ALIKE:
        return False
    taken_up = now.prompt_terms - before.prompt_terms
    if taken_up:
        taken_up &= now.reply_terms.difference(*(each.reply_terms for each in earlier if each.number >= before.number))
    return len(taken_up) <= (1 if len(now.request_terms) >= _MANY_TERMS else 0)


def _persists(now: Exchange, before: Exchange, last: Exchange) -> bool:
    if not before.reports_failure:
        return False
    if now.error and before.error:
        # Two errors of one program share most of their trace, so only the message counts.
        message = terms(now.error)
        return len(message & before.prompt_terms) >= _SAME_ERROR * len(message)
    if before is last and cues.STILL.search(now.request):
        return True
    is_alike = overlap(now.request_terms, before.request_terms) >= _ALIKE
    return is_alike and len(now.request_terms - before.request_terms) < _MANY_TERMS


def _own_occasion(now: Exchange) -> Occasion:
    if cues.APOLOGY.search(now.opening):
        return Occasion.APOLOGY
    if cues.CHANGE.search(now.request) or cues.CLAIMS_FIX.search(now.opening):
        return Occasion.CHANGE
    return Occasion.QUESTION if "?" in now.request or "？" in now.request else Occasion.OTHER
