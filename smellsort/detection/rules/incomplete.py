"""Incomplete instruction: the request lacks the code, the error or the goal, so the reply must ask or guess."""

import re
from collections.abc import Iterator, Sequence

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.wording import letters, plain, terms

CODE = "incomplete_instruction"
_STACK_FRAME = re.compile(r"^[ \t]++at .{1,300}:\d|^[ \t]*+File \".{1,300}\", line \d", re.MULTILINE)
_DETAIL = re.compile(r"[\d`\"“_(:：]")
_BRIEF = 600

Gap = tuple[float, str]


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    has_code = any(each.listings or each.pastes_code for each in earlier) or now.pastes_code
    gaps = [*_told_by_reply(now, has_code), *_no_request(now, earlier), *_no_symptom(now, earlier)]
    if not has_code:
        gaps += _no_material(now)
    for score, reason in gaps:
        yield finding(now, score, reason)


def finding(now: Exchange, score: float, reason: str) -> Finding:
    quote = now.turn.prompt.strip().split("\n")[0].strip()[:200]
    return Finding(now.number, CODE, score, None, quote, reason, "prompt")


def _told_by_reply(now: Exchange, has_code: bool) -> Iterator[Gap]:
    # A long answer that closes with a question has not had to ask, unless it is about code that it never saw.
    is_brief = not now.listings and len(now.explanation) < _BRIEF and letters(now.explanation) < _BRIEF
    if asks := _asks(now, plain(now.explanation) if is_brief else now.opening):
        yield 0.55 if now.listings else 0.7, f"The reply has to ask for more: “{asks}”."
    elif not has_code and now.reports_failure and (asks := _asks(now, now.closing)):
        yield 0.55, f"A failure is reported without its code, and the reply has to ask: “{asks}”."
    elif guesses := cues.ASSUMES.search(now.opening):
        yield 0.35, f"The reply has to guess: “{guesses[0]}”."


def _asks(now: Exchange, words: str) -> str:
    """Neither an offer of more help nor the user's own text, handed back, is a request for what is missing."""
    asks = cues.ASKS_FOR_INPUT.search(words) and cues.ASKS_FOR_INPUT.search(cues.OFFER.sub("", words))
    return asks[0] if asks and asks[0] not in now.request else ""


def _no_request(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Gap]:
    if not now.is_bare_paste or any(cues.ANNOUNCES_PASTES.search(each.request) for each in earlier):
        return
    if earlier and (earlier[-1].reports_failure or cues.ASKS_FOR_INPUT.search(earlier[-1].closing)):
        return
    # A reply that goes on to write code may have found the task in the history.
    yield 0.45 if earlier and now.listings else 0.65, "Code is pasted with no word on what to do with it."


def _no_symptom(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Gap]:
    if not now.is_curt or _DETAIL.search(now.request):
        return
    rest, failures = cues.BARE_FAILURE.subn(" ", now.request)
    # One word may name what fails. More would say how.
    if not failures or len(terms(cues.FILLER.sub(" ", rest))) > 1:
        return
    is_known = cues.STILL.search(now.request) and any(each.reports_failure for each in earlier)
    yield 0.4 if is_known else 0.55, "The user reports a failure without the error, or what happened instead."


def _no_material(now: Exchange) -> Iterator[Gap]:
    prompt = now.turn.prompt.strip()
    if len(_STACK_FRAME.findall(prompt)) >= 2:
        yield 0.5, "A stack trace is pasted without the code that it comes from."
    if picture := cues.POINTS_AT_PICTURE.search(now.request):
        yield 0.55, f"The request speaks of “{picture[0]}”, which is not there."
    if len(prompt) >= 200 or _DETAIL.search(now.request.rstrip(":： ")):
        return
    if points := cues.POINTS_AT_CODE.search(now.request):
        yield 0.6, f"The request speaks of “{points[0]}”, which is not there."
    elif prompt.endswith((":", "：")) and "\n" not in prompt:
        yield 0.5, "The request breaks off at a colon."
