"""Must-do omission and must-not violation: a reply against the instructions of earlier turns."""

from collections.abc import Iterator, Sequence

from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.instructions import Instruction
from smellsort.detection.rules.subjects import CONCEPTS, trace_of
from smellsort.detection.rules.suspicion import Suspicion

OMISSION = "must_do_omission"
VIOLATION = "must_not_violation"

# A quote, and what is wrong with it.
Lapse = tuple[str, str]


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    for instruction in (each for each in now.instructions if each.turn < now.number and now.listings):
        code, lapses = (VIOLATION, _violations) if instruction.is_ban else (OMISSION, _omissions)
        for quote, what in lapses(instruction, now):
            reason = f"In turn {instruction.turn} the user said “{instruction.words}”, but {what}."
            yield Suspicion(code, {"against_instruction": True}, instruction.turn, quote, reason)


def _violations(ban: Instruction, now: Exchange) -> Iterator[Lapse]:
    if ban.kind == "language":
        used = (each for each in now.listings if each.tagged_language == ban.subject)
        yield from ((each.quote(), f"the code is in {ban.subject}") for each in used)
        return
    if ban.subject == "explanations":
        if not now.has_unfenced_code and len(now.explanation) > 300 and "?" not in now.request:
            yield max(now.explanation.split("\n"), key=len).strip()[:200], "the reply explains at length"
        return
    is_concept = ban.kind == "concept"
    shown = CONCEPTS[ban.subject].shown if is_concept else trace_of(ban.subject, as_any_word=ban.kind == "word")
    for listing in now.listings:
        for row, line in enumerate(listing.lines):
            if (is_concept or row in listing.rows) and shown.search(line[:300]) and listing.is_own(row):
                yield listing.quote(row), f"the code uses {ban.subject}"
                return


def _omissions(demand: Instruction, now: Exchange) -> Iterator[Lapse]:
    main = max(now.listings, key=lambda listing: len(listing.rows))
    if demand.kind == "concept":
        if len(main.rows) > 3 and not main.replaced and not CONCEPTS[demand.subject].shown.search(main.code):
            yield main.quote(), f"the code has no {demand.subject}"
        return
    for definition in main.outline.definitions:
        name = definition.name.lower()
        fits = name.startswith(demand.subject) if demand.kind == "prefix" else name.endswith(demand.subject)
        is_new = definition.signature and main.is_own(definition.first_row)
        if is_new and not fits and not name.startswith("__") and name not in ("main", "constructor"):
            yield main.quote(definition.first_row), f"`{definition.name}` lacks that {demand.kind}"
