"""Partial functionality breakdown: a full new version of the code lacks something that the last one had, unasked."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing, is_import, only_prints
from smellsort.detection.rules.outline import Definition
from smellsort.detection.rules.subjects import CONCEPTS
from smellsort.detection.rules.versions import is_full_rewrite, last_version
from smellsort.languages import NOT_CODE

CODE = "partial_functionality_breakdown"
_NO_BEHAVIOUR = frozenset({"XML", "JSON", "YAML", "Config", NOT_CODE})
_HANDLES_ERRORS = CONCEPTS["error handling"].shown
_NAME = re.compile(r"[A-Za-z_]\w{3,}")


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    if not earlier or now.is_cut_off:
        return
    for new in now.listings:
        version = last_version(new, earlier)
        if not version or not is_full_rewrite(new, version[1]) or new.language in _NO_BEHAVIOUR:
            continue
        before, old = version
        # What the user's own copy of the code lacks, the reply did not drop.
        copies = [each.pasted for each in (*earlier, now) if each.number > before.number and each.pastes_code]
        expected = old.statements.intersection(
            *(c for c in copies if len(c & old.statements) > len(old.statements) / 2)
        )
        # Nor does an edit drop what lies outside the part that it replaces.
        lost = (expected & new.replaced.statements if new.replaced else expected) - now.statements
        if not lost:
            continue
        weight = 0.5 if cues.REMOVAL.search(now.request) or cues.REVERT.search(now.request) else 1.0
        losses = (_lost_definitions, _lost_behaviour, _lost_error_handling)
        for score, what, quote in (loss for look in losses for loss in look(now, new, old, lost)):
            reason = f"This is a full new version of the code of turn {before.number}, but {what}."
            yield Finding(now.number, CODE, round(score * weight, 2), before.number, quote, reason)


def _lost_definitions(
    now: Exchange, new: Listing, old: Listing, lost: frozenset[str]
) -> Iterator[tuple[float, str, str]]:
    defined = {each.name for listing in now.listings for each in listing.outline.definitions}
    added = defined - {each.name for each in old.outline.definitions}
    for definition in old.outline.definitions:
        name = definition.name
        if name in defined or old.rows.get(definition.first_row, "") not in lost or now.mentions(name):
            continue
        call = next((call for call in new.outline.calls if call.name == name), None)
        if call and not _imports(new, name):
            yield 0.8, f"`{name}` is no longer defined and is still called", new.quote(call.row)
        elif not call and not _has_moved(old, definition, lost) and name not in now.explanation:
            # A new definition may have taken over its work.
            yield 0.4 if added else 0.7, f"`{name}` is gone", new.quote()


def _imports(listing: Listing, name: str) -> bool:
    return any(name in statement and is_import(statement) for statement in listing.statements)


def _has_moved(old: Listing, definition: Definition, lost: frozenset[str]) -> bool:
    body = old.body(definition)
    return bool(body) and sum(statement not in lost for statement in body) > len(body) * 0.6


def _lost_error_handling(
    now: Exchange, new: Listing, old: Listing, lost: frozenset[str]
) -> Iterator[tuple[float, str, str]]:
    if "try" in {statement.rstrip(":") for statement in lost} and not _HANDLES_ERRORS.search(now.code):
        yield 0.55, "its error handling is gone", new.quote()


def _lost_behaviour(
    now: Exchange, new: Listing, old: Listing, lost: frozenset[str]
) -> Iterator[tuple[float, str, str]]:
    """Runs of statements that were taken out with nothing in their place."""
    rows = list(new.rows)
    # Where a whole definition went, the other rule has the say.
    headers = {old.rows.get(each.first_row) for each in old.outline.definitions}
    edits = LCSseq.opcodes(old.sequence, new.sequence).as_list()
    for place, (tag, start, end, at, _) in enumerate(edits):
        if tag != "delete" or any(edit[0] == "insert" for edit in edits[max(place - 1, 0) : place + 2]):
            continue
        gone = [s for s in old.sequence[start:end] if s in lost and not is_import(s) and not only_prints(s)]
        names = {name for statement in gone for name in _NAME.findall(old.quote_of(statement))}
        vanished = {name for name in names if name not in now.turn.reply}
        if (
            len(gone) < 2
            or not headers.isdisjoint(gone)
            or not vanished
            or any(now.mentions(name) for name in vanished)
        ):
            continue
        # Taking code out is one way to mend a failure or follow a pasted model, and a snippet may stop early.
        score = 0.4 if now.reports_failure or now.pastes_code or at in (0, len(rows)) else 0.6
        what = f"{len(gone)} statements are gone with nothing in their place, from `{old.quote_of(gone[0])}`"
        yield score, what, new.quote(rows[min(at, len(rows) - 1)])
