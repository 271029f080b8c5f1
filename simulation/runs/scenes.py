"""A transcript as the page tells it: each turn with its verdict, and with the pool as it then stood."""

from dataclasses import dataclass
from typing import Any

from ingest.models import Turn
from simulation.models import Outcome
from simulation.tasks.task import Task


@dataclass(frozen=True)
class Scene:
    """`step` is None for a turn that came with the task."""

    turn: Turn
    step: dict[str, Any] | None
    pool: list[dict[str, Any]]
    checklist: list[tuple[str, bool]]
    revealed: list[tuple[str, str]]

    @property
    def has_notes(self) -> bool:
        return any((self.step or {}).values())


def scenes(outcome: Outcome, task: Task) -> list[Scene]:
    found: list[Scene] = []
    before: dict[int, Any] = {}
    for turn in outcome.session.turns() if outcome.session else ():
        place = turn.number - outcome.given_turns - 1
        step = outcome.steps[place] if 0 <= place < len(outcome.steps) else {}
        pool = step.get("ince", {}).get("pool", [])
        changes = [each | {"change": change} for each in pool if (change := _change(each, before.get(each["number"])))]
        before = {each["number"]: each for each in pool} or before
        checklist = list(zip(task.checklist, step.get("verdict", {}).get("met", []), strict=False))
        told = step.get("revealed", {})
        revealed = [(why, task.requirements[number - 1]) for why in ("asked", "missed") for number in told.get(why, [])]
        found.append(Scene(turn, step if place >= 0 else None, changes, checklist, revealed))
    return found


def _change(now: dict[str, Any], before: dict[str, Any] | None) -> str:
    """Empty for a constraint that had already left the pool."""
    if now["retired_turn"] is None:
        return "kept" if before else "new"
    return "" if before and before["retired_turn"] is not None else "retired"
