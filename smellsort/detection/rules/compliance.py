"""Must-do omission and must-not violation: a reply against the instructions of earlier turns."""

import re
from collections.abc import Iterator, Sequence

from smellsort.detection.protocol import Finding
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.instructions import Instruction
from smellsort.detection.rules.listing import Listing, is_import, kindred
from smellsort.detection.rules.subjects import CONCEPTS, PROGRAMMING_LANGUAGES, REPLY_LANGUAGES, is_used, trace_of

OMISSION = "must_do_omission"
VIOLATION = "must_not_violation"
_CAN_BE_REQUIRED = frozenset({"comments", "docstrings", "type hints", "semicolons", "error handling"})
_LETTER = re.compile(r"[^\W\d_]")

Lapse = tuple[float, str, str]


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    for instruction in now.instructions:
        if instruction.turn == now.number:
            continue
        lapses = _violations(instruction, now) if instruction.is_ban else _omissions(instruction, now, earlier)
        for score, quote, what in lapses:
            reason = f"In turn {instruction.turn} the user said “{instruction.words}”, but {what}."
            yield Finding(
                now.number, VIOLATION if instruction.is_ban else OMISSION, score, instruction.turn, quote, reason
            )


def _violations(ban: Instruction, now: Exchange) -> Iterator[Lapse]:
    is_concept = ban.kind == "concept"
    if ban.kind == "language":
        used = (each for each in now.listings if each.tagged_language == ban.subject)
        yield from ((0.65, each.quote(), f"the code is in {ban.subject}") for each in used)
        return
    shown = CONCEPTS[ban.subject].shown if is_concept else trace_of(ban.subject, as_any_word=ban.kind == "word")
    if ban.subject == "explanations":
        if now.listings and not now.has_unfenced_code and len(now.explanation) > 300 and "?" not in now.request:
            yield 0.6, max(now.explanation.split("\n"), key=len).strip()[:200], "the reply explains at length"
        return
    for listing in now.listings:
        for row, line in enumerate(listing.lines):
            if (is_concept or row in listing.rows) and shown.search(line[:300]) and listing.is_own(row):
                yield 0.7, listing.quote(row), f"the code uses {ban.subject}"
                return


def _omissions(demand: Instruction, now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Lapse]:
    if demand.kind == "speech":
        yield from _wrong_speech(demand, now)
    if not now.listings:
        return
    main = max(now.listings, key=lambda listing: len(listing.rows))
    if demand.kind == "full_code" and main.elision:
        yield 0.7, main.elision[:200], "the code leaves a part out"
    elif demand.kind in ("prefix", "suffix"):
        yield from _wrong_names(demand, main)
    elif len(main.rows) < 4 or (main.replaced and demand.kind != "language"):
        return
    elif demand.subject in _CAN_BE_REQUIRED and not CONCEPTS[demand.subject].shown.search(main.code):
        yield 0.65, main.quote(), f"the code has no {demand.subject}"
    elif demand.kind == "language":
        yield from _wrong_language(demand, now, main)
    elif demand.kind == "name":
        yield from _dropped_library(demand, now, main, earlier)


def _wrong_speech(demand: Instruction, now: Exchange) -> Iterator[Lapse]:
    text = now.explanation[:1500].lower()
    letters = len(_LETTER.findall(text))
    if (
        letters > 60
        and len(REPLY_LANGUAGES[demand.subject].shown.findall(text)) < letters * 0.05
        and not now.has_unfenced_code
    ):
        yield 0.7, now.explanation.split("\n")[0][:200], f"the reply is not in {demand.subject}"


def _wrong_names(demand: Instruction, main: Listing) -> Iterator[Lapse]:
    for definition in main.outline.definitions:
        name = definition.name.lower()
        fits = name.startswith(demand.subject) if demand.kind == "prefix" else name.endswith(demand.subject)
        is_new = definition.signature and main.is_own(definition.first_row)
        if is_new and not fits and not name.startswith("__") and name not in ("main", "constructor"):
            yield 0.7, main.quote(definition.first_row), f"`{definition.name}` lacks that {demand.kind}"


def _wrong_language(demand: Instruction, now: Exchange, main: Listing) -> Iterator[Lapse]:
    used = {listing.language for listing in now.listings}
    if main.language in PROGRAMMING_LANGUAGES and not used & kindred(demand.subject) and not now.pastes_code:
        is_asked = main.language.lower() in now.request
        yield 0.55 if main.tagged_language and not is_asked else 0.25, main.quote(), f"the code is in {main.language}"


def _dropped_library(demand: Instruction, now: Exchange, main: Listing, earlier: Sequence[Exchange]) -> Iterator[Lapse]:
    """Only a whole program can be said to lack it, and only if it is the program that had it."""
    if not any(map(is_import, main.sequence)) or main.elision or demand.subject in now.turn.reply.lower():
        return
    if is_used(demand.subject, now.code):
        return
    had_it = [
        old
        for before in earlier
        if before.number >= demand.turn
        for old in before.listings
        if is_used(demand.subject, old.code)
    ]
    if had_it:
        is_same_program = demand.is_standing or any(main.shares(old) >= 0.25 for old in had_it)
        yield (
            0.6 if is_same_program and not now.reports_failure else 0.3,
            main.quote(),
            f"the code no longer uses {demand.subject}",
        )
