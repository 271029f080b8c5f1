"""What a member has been asked to do, gathered from `waiting_for(member)` in each feature's `work` module."""

from dataclasses import dataclass
from datetime import datetime

from workspace.features import feature_modules
from workspace.models import Member


@dataclass(frozen=True)
class Work:
    kind: str  # As in "Labelling" or "Card sort".
    title: str
    url: str
    done: int
    total: int
    unit: str  # What `done` and `total` count, in the plural.
    last_active: datetime | None = None


def waiting_work(member: Member) -> list[Work]:
    """The most recently touched comes first."""
    work = [item for module in feature_modules("work") for item in module.waiting_for(member)]
    return sorted(work, key=lambda item: -item.last_active.timestamp() if item.last_active else 0)
