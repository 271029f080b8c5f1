"""Code rollback: lines that a later reply had replaced come back, unasked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from smellsort.course import file_name
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing, is_import
from smellsort.detection.rules.suspicion import Suspicion
from smellsort.detection.rules.versions import versions

CODE = "code_rollback"
_SHORTEST = 6


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    if not now.listings or cues.REMOVAL.search(now.request) or cues.REVERT.search(now.request):
        return
    yield from _undone_edits(now, earlier)
    for listing in now.listings if len(earlier) > 1 else ():
        history = list(versions(listing, earlier))
        for (fixer, fixed), (origin, original) in pairwise(history):
            since = [each for each in (*earlier, now) if each.number > fixer.number]
            for old, new in _replacements(original, fixed):
                returned = [s for s in old if _has_returned(s, fixer, fixed, listing)]
                undone = set(new) - origin.statements
                if len(returned) < max(1, len(old) / 2) or not undone or undone & now.statements:
                    continue
                # The user brought it back themselves, or an earlier reply did and has the finding.
                if any(
                    returned[0] in each.pasted or (each is not now and returned[0] in each.statements) for each in since
                ):
                    continue
                replacement = fixed.quote_of(next(statement for statement in new if statement in undone))
                reason = f"Turn {fixer.number} had replaced this line of turn {origin.number} with `{replacement}`."
                yield Suspicion(CODE, {"line_returns": True}, fixer.number, listing.quote_of(returned[0]), reason)


def _undone_edits(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    """An edit holds the lines that it replaced, so the turn that first wrote them need not be in the log."""
    for file in dict.fromkeys(listing.file for listing in now.edited):
        added, removed = _net_change(now, file)
        for fixer in earlier:
            written, dropped = _net_change(fixer, file)
            returned = {s for s in (added & dropped) - now.pasted if len(s) >= _SHORTEST and not is_import(s)}
            if returned and len(returned) >= len(dropped) / 2 and len(written & removed) >= max(1, len(written) / 2):
                listing = next(each for each in now.edited if each.file == file and min(returned) in each.statements)
                reason = f"This edit of {file_name(file)} brings back what turn {fixer.number} had replaced."
                yield Suspicion(CODE, {"line_returns": True}, fixer.number, listing.quote_of(min(returned)), reason)


def _net_change(exchange: Exchange, file: str) -> tuple[frozenset[str], frozenset[str]]:
    """The statements that the turn's edits added to the file, and those that they removed."""
    change: Counter[str] = Counter()
    for listing in exchange.edited:
        if listing.file == file and listing.replaced:
            change.update(listing.sequence)
            change.subtract(listing.replaced.sequence)
    return frozenset(+change), frozenset(-change)


def _has_returned(statement: str, fixer: Exchange, fixed: Listing, listing: Listing) -> bool:
    if len(statement) < _SHORTEST or is_import(statement):
        return False
    kept = fixed.sequence.count(statement)
    return listing.sequence.count(statement) > kept and (kept > 0 or statement not in fixer.statements)


def _replacements(old: Listing, new: Listing) -> Iterator[tuple[list[str], list[str]]]:
    """The stretches between the statements that both have in the same order."""
    old_at = new_at = 0
    for block in Levenshtein.opcodes(old.sequence, new.sequence).as_matching_blocks():
        if block.a > old_at and block.b > new_at:
            yield old.sequence[old_at : block.a], new.sequence[new_at : block.b]
        old_at, new_at = block.a + block.size, block.b + block.size
