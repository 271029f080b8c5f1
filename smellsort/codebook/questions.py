"""A category as a question: how many of its codes apply, and whether to a turn or to the session."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from smellsort.errors import InputError

Choice = Literal["any", "one", "scale"]
Unit = Literal["turn", "session"]
QUESTION_FIELDS = ("choice", "unit")
_AMOUNTS = {"any": "any codes", "one": "exactly one code", "scale": "one step of the scale"}


@dataclass(frozen=True, slots=True)
class Question:
    """A scale's `codes` run from lowest to highest. A session's answer is stored on its first turn."""

    key: str
    name: str
    choice: Choice
    unit: Unit
    codes: tuple[str, ...]

    @property
    def is_exclusive(self) -> bool:
        return self.choice != "any"

    @property
    def rule(self) -> str:
        return rule_in_words(self.choice, self.unit)

    def answers(self, labels: Collection[str]) -> list[str]:
        return [key for key in self.codes if key in labels]


def rule_in_words(choice: Choice, unit: Unit) -> str:
    return f"{_AMOUNTS[choice]} for each {unit}"


def session_codes(questions: Iterable[Question]) -> frozenset[str]:
    return frozenset(key for question in questions if question.unit == "session" for key in question.codes)


def check_answers(questions: Iterable[Question], labels: Collection[str], place: str, *, complete: bool) -> None:
    """Refuses two answers to a question that takes one and, if the labels must be `complete`, none."""
    for question in (question for question in questions if question.is_exclusive):
        count = len(question.answers(labels))
        where = "the session" if question.unit == "session" else place
        if count > 1 or (complete and not count):
            raise InputError(f"“{question.name}” takes exactly one answer, and {where} has {count or 'none'}.")
