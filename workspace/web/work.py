"""Something that a member has been asked to do."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Work:
    kind: str  # As in "Labelling" or "Card sort".
    title: str
    url: str
    done: int
    total: int
    unit: str  # What `done` and `total` count, in the plural.
    last_active: datetime | None = None
