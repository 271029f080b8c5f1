"""What an owner chooses for a release."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import TextChoices

from corpus.splits.stratify import DEFAULT_SHARES, SPLITS
from smellsort.errors import InputError
from smellsort.ranges import SEED
from workspace.names import checked_name


class RepeatRule(TextChoices):
    LATEST = "latest", "The latest round decides"
    AGREE = "agree", "Rounds must agree"


_PRECEDENCE = (
    "Where several rounds assessed a code on one turn, people outrank models, two raters or a verdict outrank a "
    "single rater, and among equals the round that was created last decides."
)
REPEAT_RULES = {
    RepeatRule.LATEST: _PRECEDENCE,
    RepeatRule.AGREE: f"{_PRECEDENCE} But if two rounds of people settled it differently, it is unresolved; and so "
    "for two rounds of models where no people assessed it.",
}


@dataclass(frozen=True)
class Options:
    repeats: str = RepeatRule.LATEST.value
    shares: tuple[int, ...] = DEFAULT_SHARES
    seed: int = 1
    # These two open up the internal edition only.
    unmasked: bool = False
    restricted_text: bool = False
    creator: str = ""
    licence: str = ""
    url: str = ""
    date: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "shares", tuple(self.shares))
        if self.repeats not in RepeatRule.values:
            raise InputError(f"The rule for repeated turns is {' or '.join(RepeatRule.values)}.")
        if len(self.shares) != len(SPLITS) or min(self.shares) < 0 or sum(self.shares) != 100:
            raise InputError("Give three shares, for train, validation and test, that add up to 100.")
        SEED.checked(self.seed)
        for thing, text in (("creator", self.creator), ("licence", self.licence), ("address", self.url)):
            if text:
                checked_name(text, thing, limit=300)
        if self.url and not self.url.startswith(("https://", "http://")):
            raise InputError("The address must start with https:// or http://.")
        if self.date and not _is_day(self.date):
            raise InputError(f"“{self.date}” is not a date such as 2026-03-31.")


def typed_options(given: Mapping[str, Any]) -> Options:
    """From a form's or a command's values, among which the shares are text."""
    chosen = {name: given[name] for name in Options.__dataclass_fields__}
    chosen["shares"] = _parse_shares(given["shares"])
    return Options(**chosen)


def _parse_shares(text: str) -> tuple[int, ...]:
    """From `70/15/15` or `70,15,15`."""
    parts = text.replace("/", " ").replace(",", " ").split()
    if not all(part.isdecimal() and len(part) <= 3 for part in parts):
        raise InputError(f"“{text}” is not a list of shares such as 70/15/15.")
    return tuple(map(int, parts))


def _is_day(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
