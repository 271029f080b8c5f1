"""Incomplete instruction: the request lacks the code, the error or the goal, so the reply must ask or guess."""

import re
from collections.abc import Iterator, Sequence

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange

CODE = "incomplete_instruction"
_STACK_FRAME = re.compile(r"^[ \t]++at .{1,300}:\d|^[ \t]*+File \".{1,300}\", line \d", re.MULTILINE)
_DETAIL = re.compile(r"[\d`\"_(:：]")
_BARE = 30


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    quote = now.turn.prompt.strip().split("\n")[0].strip()[:200]
    for score, reason in _gaps(now, earlier):
        yield Finding(now.number, CODE, score, None, quote, reason, "prompt")


def _gaps(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[tuple[float, str]]:
    # A long answer that closes with an offer has not had to ask.
    is_brief = not now.listings and len(now.explanation) < 600
    if asks := cues.ASKS_FOR_INPUT.search(now.explanation.lower() if is_brief else now.opening):
        yield 0.45 if now.listings else 0.7, f"The reply has to ask for more: “{asks[0]}”."
    elif guesses := cues.ASSUMES.search(now.opening):
        yield 0.35, f"The reply has to guess: “{guesses[0]}”."
    if now.pastes_code and not now.request and not _paste_was_expected(earlier):
        yield 0.45 if earlier and now.listings else 0.65, "Code is pasted with no word on what to do with it."
    has_code = any(each.pastes_code or each.listings for each in earlier)
    if not has_code and not now.pastes_code and len(_STACK_FRAME.findall(now.turn.prompt)) >= 2:
        yield 0.5, "A stack trace is pasted without the code that it comes from."
    points = not has_code and not now.pastes_code and cues.POINTS_AT_CODE.search(now.request)
    if points and len(now.turn.prompt) < 200 and not _DETAIL.search(now.request.rstrip(":： ")):
        yield 0.6, f"The request speaks of “{points[0]}”, which is not there."
    is_bare = now.request_length <= _BARE and len(now.turn.prompt.strip()) <= _BARE and not _DETAIL.search(now.request)
    if has_code and is_bare and cues.BARE_FAILURE.fullmatch(now.request):
        yield 0.55, "The user reports a failure without the error, or what happened instead."


def _paste_was_expected(earlier: Sequence[Exchange]) -> bool:
    if earlier and cues.ASKS_FOR_INPUT.search(earlier[-1].explanation[-400:].lower()):
        return True
    return any(cues.ANNOUNCES_PASTES.search(each.request) for each in earlier)
