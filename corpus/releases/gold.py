"""A release's table of turn by code, as training and evaluation take it."""

from collections.abc import Iterator

from corpus.contents.reading import released_conversations
from corpus.contents.records import TurnRecord
from corpus.contents.terms import WITHDRAWN
from corpus.models import Release
from smellsort.codebook.lineage import State
from smellsort.detection.gold import Cell, GoldSession


def gold_sessions(release: Release) -> Iterator[GoldSession]:
    """Each settled cell comes once, with its turn's other cells open or not. The text is as stored, unmasked."""
    manifest = release.manifest
    headline = {
        round["name"] for round in manifest["rounds"] if round["is_random_sample"] and not round["with_suggestions"]
    }
    for record, split, conversation in released_conversations(release):
        if not split or any(manifest["sources"][at]["terms"] == WITHDRAWN for at in record["sources"]):
            continue
        for session in record["sessions"]:
            turns = [turn for turn in record["turns"] if turn["session_id"] == session["id"]]
            if labels := _settled_cells(turns):
                is_headline = all(headline.issuperset(turn["rounds"]) for turn in turns)
                yield GoldSession(conversation.session(session["turns"]), labels, split, is_headline, _evidence(turns))


def _settled_cells(turns: list[TurnRecord]) -> dict[Cell, bool]:
    return {
        (turn["turn"], key): state == State.PRESENT
        for turn in turns
        for key, state in turn["states"].items()
        if state in (State.PRESENT, State.ABSENT)
    }


def _evidence(turns: list[TurnRecord]) -> dict[Cell, tuple[int | None, str]]:
    """Of several raters' marks, the fullest."""
    return {
        (turn["turn"], mark["code"]): (mark["earlier_turn"], mark["quote"])
        for turn in turns
        for mark in sorted(turn["evidence"], key=lambda mark: (bool(mark["quote"]), bool(mark["earlier_turn"])))
    }
