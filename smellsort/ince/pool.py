"""The constraints in force, and those that once were. A pool never changes: each edit gives a new one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["must", "must_not", "interface"]
Priority = Literal["high", "normal", "low"]

_RANK = {"high": 0, "normal": 1, "low": 2}
_HEADS = {"must": "MUST", "must_not": "MUST NOT", "interface": "INTERFACE"}
_NEGATED = re.compile(
    r"^\W*(?:never|no|not|do not|don.t|avoid)\b|\b(?:must|should|shall|may|can) ?(?:not|n.t|never)\b"
    r"|\b(?:is|are) (?:not allowed|forbidden|banned|prohibited)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Constraint:
    number: int
    kind: Kind
    text: str
    priority: Priority
    source_turn: int
    quote: str
    retired_turn: int | None = None
    replaced_by: int | None = None

    @property
    def statement(self) -> str:
        # "[MUST NOT] Never use tabs" would ask for tabs.
        is_negated = self.kind == "must_not" and _NEGATED.search(self.text)
        return f"[{'RULE' if is_negated else _HEADS[self.kind]}] {self.text}"

    def __str__(self) -> str:
        return f"{self.number}. {self.statement}"


@dataclass(frozen=True, slots=True)
class Pool:
    constraints: tuple[Constraint, ...] = ()

    @property
    def active(self) -> list[Constraint]:
        return [each for each in self.constraints if each.retired_turn is None]

    @property
    def retired(self) -> list[Constraint]:
        return [each for each in self.constraints if each.retired_turn is not None]

    def foremost(self, limit: int) -> list[Constraint]:
        """What fits in a prompt. Priority decides before age, and one of high priority is never left out."""
        ranked = sorted(self.active, key=lambda each: (_RANK[each.priority], -each.number))
        kept = [each for place, each in enumerate(ranked) if place < limit or each.priority == "high"]
        return sorted(kept, key=lambda each: each.number)

    def add(
        self, kind: Kind, text: str, priority: Priority, *, turn: int, quote: str, replaces: Iterable[int] = ()
    ) -> "Pool":
        # Only equal words are merged. "Always use numpy" and "Never use numpy" are similar, and opposite.
        same = (each for each in self.active if (each.kind, each.text.casefold()) == (kind, text.casefold()))
        known = next(same, None)
        new = known or Constraint(len(self.constraints) + 1, kind, text, priority, turn, quote)
        grown = self if known else Pool((*self.constraints, new))
        return grown.retire(set(replaces) - {new.number}, turn=turn, replaced_by=new.number)

    def retire(self, numbers: Iterable[int], *, turn: int, replaced_by: int | None = None) -> "Pool":
        ending = set(numbers) & {each.number for each in self.active}
        return Pool(
            tuple(
                replace(each, retired_turn=turn, replaced_by=replaced_by) if each.number in ending else each
                for each in self.constraints
            )
        )


def listing(constraints: Iterable[Constraint]) -> str:
    return "\n".join(map(str, constraints)) or "(none)"
