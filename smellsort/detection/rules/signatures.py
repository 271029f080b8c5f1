"""Signature mismatch: a call does not fit what an earlier reply defined."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing
from smellsort.detection.rules.outline import CONSTRUCTORS, Call, Signature
from smellsort.detection.rules.suspicion import Suspicion

CODE = "signature_mismatch"
_COMPOUND_NAME = re.compile(r"[a-z0-9](?:_[a-z]|[A-Z])")
_CALLED = re.compile(r"\b(\w+) ?\(")
# In these a method is called by its bare name too.
_IMPLICIT_RECEIVER = frozenset({"Java", "C#", "C++"})


class _Callable(NamedTuple):
    name: str
    signature: Signature
    is_method: bool
    listing: Listing


def find(now: Exchange, earlier: Sequence[Exchange]) -> Iterator[Suspicion]:
    # Parsing is the slow part, and only a name on a line that is new can have stopped fitting.
    seen = frozenset().union(*(each.statements for each in earlier))
    fresh = "\n".join(each.lines[row] for each in now.listings for row, line in each.rows.items() if line not in seen)
    used = set(_CALLED.findall(fresh))
    known: dict[str, tuple[Exchange, list[_Callable]]] = {}
    for before in (each for each in earlier if used and used & each.possible_definitions):
        known |= {name: (before, forms) for name, forms in _callables(before).items() if name in used}
    current = _callables(now) if known else {}
    for name, (before, forms) in known.items():
        since = (each for each in (*earlier, now) if each.number > before.number)
        if name not in current and not any(each.pastes_code and name in each.turn.prompt for each in since):
            yield from _misfits(now, before, forms)


def _callables(exchange: Exchange) -> dict[str, list[_Callable]]:
    """By name, with their overloads. A constructor goes by the name of its class."""
    found: dict[str, list[_Callable]] = {}
    for listing in exchange.listings:
        owner = ""
        for each in sorted(listing.outline.definitions, key=lambda definition: definition.first_row):
            if each.signature is None:
                owner = each.name
            elif name := owner if each.name in CONSTRUCTORS else each.name:
                form = _Callable(name, each.signature, each.is_method and name != owner, listing)
                found.setdefault(name, []).append(form)
    return found


def _calls_to(exchange: Exchange, form: _Callable) -> Iterator[tuple[Listing, Call]]:
    for listing in exchange.listings:
        if listing.may_share_language(form.listing):
            named = (call for call in listing.outline.calls if call.name == form.name)
            yield from ((listing, call) for call in named if _reaches(call, form, listing))


def _reaches(call: Call, form: _Callable, listing: Listing) -> bool:
    """Whether the call is to this definition, and not to a library's of the same name."""
    if not call.is_member:
        return not form.is_method or form.listing.language in _IMPLICIT_RECEIVER
    line = listing.lines[call.row]
    is_own = any(receiver + call.name in line for receiver in ("self.", "this.", "this->"))
    return form.is_method and (is_own or bool(_COMPOUND_NAME.search(call.name))) and "super" not in line


def _fits(call: Call, forms: list[_Callable]) -> bool:
    return any(call.fits(form.signature) for form in forms)


def _misfits(now: Exchange, before: Exchange, forms: list[_Callable]) -> Iterator[Suspicion]:
    form = forms[0]
    # A call that never fitted is to something else, or is no new fault.
    if not all(_fits(call, forms) for _, call in _calls_to(before, form)):
        return
    for listing, call in _calls_to(now, form):
        if not _fits(call, forms):
            unknown = sorted(call.keywords - form.signature.words)
            given = f"`{unknown[0]}=`" if unknown else f"{call.count} argument{'s' * (call.count != 1)}"
            reason = f"Turn {before.number} defined `{form.name}{form.signature.text}`, but it is called with {given}."
            yield Suspicion(CODE, {"call_does_not_fit": True}, before.number, listing.quote(call.row), reason)
