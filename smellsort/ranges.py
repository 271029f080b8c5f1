"""The range of a whole number that users give, defined once for actions, forms, routes and commands."""

from dataclasses import dataclass
from typing import Any

from smellsort.errors import InputError


@dataclass(frozen=True)
class Range:
    name: str
    low: int
    high: int

    @property
    def bounds(self) -> dict[str, Any]:
        """The arguments of a form's or a serializer's field."""
        return {"min_value": self.low, "max_value": self.high}

    def checked(self, number: int) -> int:
        if not self.low <= number <= self.high:
            raise InputError(f"The {self.name} must lie between {self.low} and {self.high}.")
        return number


# JSON readers lose digits beyond this.
SEED = Range("seed", -(2**53), 2**53)
