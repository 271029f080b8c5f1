"""Incomplete instruction: the request lacks the code, the error or the goal, so the reply must ask or guess."""

import re
from collections.abc import Iterator, Sequence

from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.suspicion import Suspicion
from smellsort.detection.rules.wording import letters, plain

CODE = "incomplete_instruction"
_BRIEF_REPLY, _BRIEF_PROMPT = 600, 200
_DANGLING = re.compile(r"(?:[:：]|\b(?:the|a|of|if|have|and))\s*$")
_SENTENCE_END = re.compile(r"[.?!]\s")
_MATERIAL = re.compile(r":\s*\S")
# The other signals only add to these, and raise no suspicion alone.
_REASONS = {
    "reply_asks": "The reply has to ask for more.",
    "no_request": "Something is pasted with no word on what to do with it.",
    "reply_describes": "The reply describes what it was sent, though nobody asked for that.",
    "points_at_nothing": "The request speaks of something that is not in the chat.",
    "breaks_off": "The request breaks off.",
    "error_without_code": "An error is pasted without the code that it comes from.",
    "bare_failure": "The user reports a failure without the error, or what happened instead.",
    "pastes_next": "The user pastes code only in the next message.",
}


def find(now: Exchange, earlier: Sequence[Exchange], following: Exchange | None) -> Iterator[Suspicion]:
    prompt = now.turn.prompt.strip()
    if not prompt:
        return
    has_pasted = now.pastes_code or any(each.pastes_code for each in earlier)
    has_code = has_pasted or any(each.listings for each in earlier)
    is_alone = len(prompt) < _BRIEF_PROMPT and not now.pastes_code
    is_brief = not now.listings and not now.turn.steps and letters(now.explanation[:_BRIEF_REPLY]) < _BRIEF_REPLY
    # Verbs are listed for English only, so other scripts always count as asking for something.
    has_request = "?" in now.request or not now.request.isascii() or bool(cues.REQUEST.search(now.request))
    # An agent can look at the project's files, so to it they are not missing.
    lacks_material = not has_code and not now.turn.steps
    evidence = {
        "reply_asks": _asks(now, plain(now.explanation) if is_brief else f"{now.opening}\n{now.closing}"),
        "no_request": now.pastes_code and not has_request and not now.error,
        "reply_describes": not has_request and bool(cues.DESCRIBES.search(now.opening)),
        "points_at_nothing": is_alone and lacks_material and _points(now.request),
        "breaks_off": is_alone and bool(_DANGLING.search(prompt)),
        "error_without_code": lacks_material and bool(now.error),
        "bare_failure": now.is_curt and bool(cues.BARE_FAILURE.search(now.request)),
        "pastes_next": not has_pasted and bool(following and following.pastes_code),
        "first_turn": not earlier,
    }
    if reasons := [reason for name, reason in _REASONS.items() if evidence[name]]:
        yield Suspicion(CODE, evidence, None, prompt.split("\n")[0].strip()[:200], " ".join(reasons), "prompt")


def _asks(now: Exchange, words: str) -> bool:
    """Neither an offer of more help nor the user's own text, handed back, is a request for what is missing."""
    asks = cues.ASKS_FOR_INPUT.search(words) and cues.ASKS_FOR_INPUT.search(cues.OFFER.sub("", words))
    return bool(asks and asks[0] not in now.request)


def _points(request: str) -> bool:
    """A later sentence may point at the first, and what follows a colon may be the thing meant."""
    first = _SENTENCE_END.split(request, maxsplit=1)[0]
    return bool(cues.POINTS.search(first)) and not _MATERIAL.search(request)
