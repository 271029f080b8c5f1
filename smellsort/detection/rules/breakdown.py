"""Partial functionality breakdown: a full new version of the code lacks a definition of the last one, unasked."""

from collections.abc import Iterator, Sequence

from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing, is_import
from smellsort.detection.rules.outline import Definition
from smellsort.detection.rules.suspicion import Suspicion
from smellsort.detection.rules.versions import is_full_rewrite, last_version

CODE = "partial_functionality_breakdown"


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    if now.is_cut_off or cues.REMOVAL.search(now.request) or cues.REVERT.search(now.request):
        return
    for new in now.listings:
        version = last_version(new, earlier)
        if not version or not is_full_rewrite(new, version[1]):
            continue
        before, old = version
        # What the user's own copy of the code lacks, the reply did not drop.
        copies = [each.pasted for each in (*earlier, now) if each.number > before.number and each.pastes_code]
        expected = old.statements.intersection(
            *(c for c in copies if len(c & old.statements) > len(old.statements) / 2)
        )
        # Nor does an edit drop what lies outside the part that it replaces.
        lost = (expected & new.replaced.statements if new.replaced else expected) - now.statements
        for what, quote in _lost_definitions(now, new, old, lost) if lost else ():
            reason = f"This is a full new version of the code of turn {before.number}, but {what}."
            yield Suspicion(CODE, {"lost_definition": True}, before.number, quote, reason)


def _lost_definitions(now: Exchange, new: Listing, old: Listing, lost: frozenset[str]) -> Iterator[tuple[str, str]]:
    defined = {each.name for listing in now.listings for each in listing.outline.definitions}
    for definition in old.outline.definitions:
        name = definition.name
        if name in defined or old.rows.get(definition.first_row, "") not in lost or now.mentions(name):
            continue
        call = next((call for call in new.outline.calls if call.name == name), None)
        if call and not _imports(new, name):
            yield f"`{name}` is no longer defined and is still called", new.quote(call.row)
        elif not call and not _has_moved(old, definition, lost) and name not in now.explanation:
            yield f"`{name}` is gone", new.quote()


def _imports(listing: Listing, name: str) -> bool:
    return any(name in statement and is_import(statement) for statement in listing.statements)


def _has_moved(old: Listing, definition: Definition, lost: frozenset[str]) -> bool:
    body = old.body(definition)
    return bool(body) and sum(statement not in lost for statement in body) > len(body) * 0.6
