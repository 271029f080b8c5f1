"""What a release freezes about each conversation. Nothing in it depends on the clock or on database ids."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

import orjson

from smellsort.codebook.lineage import State


class MarkRecord(TypedDict):
    code: str
    rater: str
    quote: str
    side: str
    start: int | None
    end: int | None
    earlier_turn: int | None
    note: str
    step: NotRequired[int]
    earlier_step: NotRequired[int]
    against_instructions: NotRequired[bool]


class TurnRecord(TypedDict):
    """A turn's outcome over all rounds, in the codes of the release's taxonomy version."""

    turn: int
    session_id: str
    states: dict[str, str]
    settled_by: str
    verdict_reason: str
    labelled_by: str
    raters: int
    rounds: list[str]  # Those that decided a code, the weightiest first.
    evidence: list[MarkRecord]


class RatingRecord(TypedDict):
    """One rater's answer, in the codes of its round's version."""

    round: str
    session_id: str
    turn: int
    rater: str
    rater_kind: str
    labels: list[str]
    covered: list[str]
    in_doubt: bool
    seen_discussed: bool
    in_agreement: bool
    marks: list[MarkRecord]


class SessionRecord(TypedDict):
    id: str
    turns: list[int]
    inclusion: dict[str, float | None]  # Its chance of being drawn, by round, where the round has a sample.


class Record(TypedDict):
    conversation_id: str
    model: str
    language: str
    sources: list[int]  # Positions in the manifest: its own source, then any that added turns or metadata.
    sessions: list[SessionRecord]
    turns: list[TurnRecord]
    ratings: list[RatingRecord]
    metadata: NotRequired[dict[str, str]]


def codes_in(turn: TurnRecord, *states: State) -> list[str]:
    return [key for key, state in turn["states"].items() if state in states]


def is_settled(turn: TurnRecord) -> bool:
    return not codes_in(turn, State.UNRESOLVED, State.REVIEW)


def marks_of(record: Record) -> Iterator[MarkRecord]:
    for turn in record["turns"]:
        yield from turn["evidence"]
    for rating in record["ratings"]:
        yield from rating["marks"]


def as_text(document: object) -> str:
    return orjson.dumps(document).decode()


def parse_record(text: str | bytes) -> Record:
    return orjson.loads(text)


def erase_words(record: Record) -> Record:
    """Takes out all that raters and experts wrote or selected, since any of it may quote the chat.

    The metadata goes with the text.
    """
    record.pop("metadata", None)
    for mark in marks_of(record):
        mark["quote"] = mark["note"] = ""
    for turn in record["turns"]:
        turn["verdict_reason"] = ""
    return record


def rename(record: Record, conversation_id: str) -> None:
    """An earlier reading of a chat needs an id of its own in a release that holds a later one too."""
    length = len(record["conversation_id"])
    record["conversation_id"] = conversation_id
    for session in record["sessions"]:
        session["id"] = conversation_id + session["id"][length:]
    for turn in record["turns"]:
        turn["session_id"] = conversation_id + turn["session_id"][length:]
    for rating in record["ratings"]:
        rating["session_id"] = conversation_id + rating["session_id"][length:]
