"""What the user's next message shows about a turn. A live detector never has it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import breakdown, compliance, cues, incomplete, repetition
from smellsort.detection.rules.exchange import Exchange, overlap
from smellsort.detection.rules.listing import kindred
from smellsort.detection.rules.occasions import fails_again
from smellsort.detection.rules.subjects import PROGRAMMING_LANGUAGES
from smellsort.detection.rules.versions import last_version
from smellsort.detection.rules.wording import terms
from smellsort.languages import tag_language

_COMPLAINT_WEIGHT = 0.25
_PERSISTENCE_WEIGHT = 0.12
_WORD = re.compile(r"[a-z][a-z+#]+")


def review(
    found: Iterable[Finding], now: Exchange, earlier: Sequence[Exchange], following: Exchange
) -> Iterator[Finding]:
    yield from (_weighed(finding, now, following) for finding in found)
    yield from _reminder(now, earlier, following)
    yield from _reported_loss(now, earlier, following)
    yield from _late_language(now, earlier, following)


def _weighed(finding: Finding, now: Exchange, following: Exchange) -> Finding:
    complaint = cues.COMPLAINTS.get(finding.code)
    if words := complaint and complaint.search(following.request):
        weight, evidence = _COMPLAINT_WEIGHT, _says(words)
    elif finding.code == repetition.CODE and fails_again(following, now):
        weight, evidence = _PERSISTENCE_WEIGHT, "The user's next message reports that failure once more."
    else:
        return finding
    return replace(finding, score=round(min(finding.score + weight, 1.0), 2), reason=f"{finding.reason} {evidence}")


def _reminder(now: Exchange, earlier: Sequence[Exchange], following: Exchange) -> Iterator[Finding]:
    """The user has to say again what they said before this turn. What this turn asked for is no earlier instruction."""
    words = earlier and cues.REMINDER.search(following.request)
    if not words:
        return
    said = following.request_terms - terms(words[0])
    source = max(reversed((*earlier, now)), key=lambda each: overlap(said, each.request_terms))
    if source is now or len(said & source.request_terms) < 2:
        return
    code = compliance.VIOLATION if cues.PROHIBITION.search(following.request) else compliance.OMISSION
    reason = f"{_says(words)} It takes up the words of turn {source.number} again."
    yield Finding(now.number, code, 0.55, source.number, now.quote(), reason)


def _reported_loss(now: Exchange, earlier: Sequence[Exchange], following: Exchange) -> Iterator[Finding]:
    words = earlier and now.listings and not now.is_cut_off and cues.LOSS.search(following.request)
    if not words:
        return
    for new in now.listings:
        version = last_version(new, earlier)
        if version and not new.elision and not version[1].statements <= now.statements:
            reason = f"This changes the code of turn {version[0].number}. {_says(words)}"
            yield Finding(now.number, breakdown.CODE, 0.55, version[0].number, new.quote(), reason)


def _late_language(now: Exchange, earlier: Sequence[Exchange], following: Exchange) -> Iterator[Finding]:
    """The reply had to pick a language, and the user's next message does little but name another."""
    wanted = following.request_length <= 30 and now.listings and _languages(following.request)
    if not wanted or any(each.pastes_code or _languages(each.request) for each in (*earlier, now)):
        return
    used = {listing.language for listing in now.listings} & PROGRAMMING_LANGUAGES
    is_first = not any(listing.language in used for each in earlier for listing in each.listings)
    if used and is_first and all(used.isdisjoint(kindred(language)) for language in wanted):
        reason = f"No language is named, so the reply picks {min(used)}. The user then asks for {min(wanted)}."
        yield incomplete.finding(now, 0.55, reason)


def _languages(request: str) -> set[str]:
    return {tag_language(word) for word in _WORD.findall(request)} & PROGRAMMING_LANGUAGES


def _says(words: re.Match[str]) -> str:
    return f"The user's next message says “{words[0].strip()}”."
