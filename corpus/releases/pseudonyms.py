"""Replaces raters' names in records."""

import hashlib
from typing import Any

from corpus.contents.records import Record, as_text, marks_of
from workspace.models import Member


class Pseudonyms:
    """Numbers raters by a hash of their own answers. An order by name or by joining would give them away."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], Any] = {}

    def observe(self, record: Record) -> None:
        for rating in record["ratings"]:
            answer = [record["conversation_id"], rating["round"], rating["turn"], rating["labels"]]
            digest = self._answers.setdefault((rating["rater_kind"], rating["rater"]), hashlib.sha256())
            digest.update(as_text(answer).encode())

    def by_name(self) -> dict[str, str]:
        ordered = sorted(self._answers, key=lambda rater: (self._answers[rater].digest(), rater))
        names: dict[str, str] = {}
        for kind, prefix in ((Member.Kind.PERSON, "rater"), (Member.Kind.MODEL, "model")):
            raters = [name for of_kind, name in ordered if of_kind == kind]
            names |= {name: f"{prefix}-{number}" for number, name in enumerate(raters, start=1)}
        return names


def pseudonymise(record: Record, pseudonyms: dict[str, str]) -> Record:
    """Also orders the entries by pseudonym, since they came in the order of the names."""
    for mark in marks_of(record):
        mark["rater"] = pseudonyms[mark["rater"]]
    for rating in record["ratings"]:
        rating["rater"] = pseudonyms[rating["rater"]]
        rating["marks"].sort(key=as_text)
    record["ratings"].sort(key=lambda rating: (rating["turn"], rating["round"], rating["session_id"], rating["rater"]))
    for turn in record["turns"]:
        turn["evidence"].sort(key=as_text)
    return record
