"""The parts of InCE, each of which can be switched off."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from smellsort.errors import InputError

PARTS = {
    "extract": "Keep a pool of constraints",
    "audit": "Audit each request before generation",
    "clarify": "Ask the user about an ambiguous or incomplete request",
    "rules": "Check the draft with the rules detector",
    "review": "Check the draft against the pool, the checklist and the earlier code",
    "repair": "Repair a draft that fails a check",
}


@dataclass(frozen=True, slots=True)
class Options:
    extract: bool = True
    audit: bool = True
    clarify: bool = True
    rules: bool = True
    review: bool = True
    repair: bool = True
    max_repairs: int = 2
    max_constraints: int = 30

    @classmethod
    def without(cls, parts: Iterable[str]) -> "Options":
        switches: dict[str, Any] = dict.fromkeys(parts, False)
        if unknown := sorted(set(switches) - set(PARTS)):
            raise InputError(f"InCE has no part named “{unknown[0]}”. Its parts are: {', '.join(PARTS)}.")
        return cls(**switches)
