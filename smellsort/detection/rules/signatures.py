"""Signature mismatch: a call or a new definition no longer fits what an earlier reply defined."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smellsort.detection.protocol import Finding
from smellsort.detection.rules import cues
from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing
from smellsort.detection.rules.outline import CONSTRUCTORS, Call, Signature

CODE = "signature_mismatch"
_COMPOUND_NAME = re.compile(r"[a-z0-9](?:_[a-z]|[A-Z])")
_CALLED = re.compile(r"\b(\w+)(?: ?\(| = (?:async|function|\())")
# In these a method is called by its bare name too.
_IMPLICIT_RECEIVER = frozenset({"Java", "C#", "C++"})


class _Callable(NamedTuple):
    name: str
    signature: Signature
    is_method: bool
    listing: Listing
    row: int


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Finding]:
    if not now.listings or not earlier:
        return
    # Parsing is the slow part, and only a name on a line that is new can have stopped fitting.
    seen = frozenset().union(*(each.statements for each in earlier))
    fresh = "\n".join(each.lines[row] for each in now.listings for row, line in each.rows.items() if line not in seen)
    used = {_folded(name) for name in _CALLED.findall(fresh)}
    known: dict[str, tuple[Exchange, list[_Callable]]] = {}
    for before in earlier:
        if any(_folded(name) in used for name in before.possible_definitions):
            known |= {name: (before, forms) for name, forms in _callables(before).items()}
    if not any(_folded(name) in used for name in known):
        return
    current = _callables(now)
    for name, (before, forms) in known.items():
        since = [each for each in (*earlier, now) if each.number > before.number]
        if _folded(name) not in used or any(each.pastes_code and name in each.turn.prompt for each in since):
            continue
        if name in current:
            problems = _redefinitions(now, before, forms, current[name])
        else:
            problems = _misfits(now, before, forms, known.keys() | current.keys())
        for score, quote, reason in problems:
            yield Finding(now.number, CODE, score, before.number, quote, reason)


def _callables(exchange: Exchange) -> dict[str, list[_Callable]]:
    """By name, with their overloads. A constructor goes by the name of its class."""
    found: dict[str, list[_Callable]] = {}
    for listing in exchange.listings:
        owner = ""
        for each in sorted(listing.outline.definitions, key=lambda definition: definition.first_row):
            if each.signature is None:
                owner = each.name
            elif name := owner if each.name in CONSTRUCTORS else each.name:
                form = _Callable(name, each.signature, each.is_method and name != owner, listing, each.first_row)
                found.setdefault(name, []).append(form)
    return found


def _calls_to(exchange: Exchange, form: _Callable, name: str) -> Iterator[tuple[Listing, Call]]:
    for listing in exchange.listings:
        if listing.may_share_language(form.listing):
            yield from ((listing, c) for c in listing.outline.calls if c.name == name and _reaches(c, form, listing))


def _reaches(call: Call, form: _Callable, listing: Listing) -> bool:
    """Whether the call is to this definition, and not to a library's of the same name."""
    if not call.is_member:
        return not form.is_method or form.listing.language in _IMPLICIT_RECEIVER
    line = listing.lines[call.row]
    is_own = any(receiver + call.name in line for receiver in ("self.", "this.", "this->"))
    return form.is_method and (is_own or bool(_COMPOUND_NAME.search(call.name))) and "super" not in line


def _fits(call: Call, forms: list[_Callable]) -> bool:
    return any(call.fits(form.signature) for form in forms)


def _misfits(
    now: Exchange, before: Exchange, forms: list[_Callable], defined: set[str]
) -> Iterator[tuple[float, str, str]]:
    form = forms[0]
    contract = f"Turn {before.number} defined `{form.name}{form.signature.text}`"
    # A call that never fitted is to something else, or is no new fault.
    if all(_fits(call, forms) for _, call in _calls_to(before, form, form.name)):
        for listing, call in _calls_to(now, form, form.name):
            if not _fits(call, forms):
                unknown = sorted(call.keywords - form.signature.words)
                given = f"`{unknown[0]}=`" if unknown else f"{call.count} argument{'s' * (call.count != 1)}"
                yield 0.8, listing.quote(call.row), f"{contract}, but it is called with {given}."
    spellings = {name for name in _CALLED.findall(now.code) if _folded(name) == _folded(form.name)} - defined
    for name in sorted(spellings):
        if _COMPOUND_NAME.search(name) and name not in before.code and name not in now.turn.prompt:
            for listing, call in _calls_to(now, form, name):
                yield 0.6, listing.quote(call.row), f"{contract}, but it is called as `{name}`, which is not defined."


def _redefinitions(
    now: Exchange, before: Exchange, old: list[_Callable], new: list[_Callable]
) -> Iterator[tuple[float, str, str]]:
    form = new[0]
    if not form.listing.may_share_language(old[0].listing) or form.signature.text == old[0].signature.text:
        return
    change = f"`{form.name}{old[0].signature.text}` of turn {before.number} becomes `{form.name}{form.signature.text}`"
    calls = list(_calls_to(now, form, form.name))
    for listing, call in calls:
        if _fits(call, old) and not _fits(call, new):
            yield 0.85, listing.quote(call.row), f"{change}, but this call still has the old form."
    if calls or cues.INTERFACE_CHANGE.search(now.request) or now.mentions(form.name):
        return
    for listing, call in _calls_to(before, form, form.name):
        if _fits(call, old) and not _fits(call, new):
            score = 0.35 if cues.INTERFACE_CHANGE.search(now.explanation.lower()) else 0.6
            yield score, form.listing.quote(form.row), f"{change}, unasked, which breaks `{listing.quote(call.row)}`."


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
