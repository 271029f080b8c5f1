"""A shown conversation as rows of the release's tables."""

from collections.abc import Iterator
from typing import Any

from corpus.contents.disclosure import Disclosure, Shown
from corpus.contents.records import MarkRecord, TurnRecord, codes_in, is_settled
from corpus.files.columns import code_column
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import session_codes
from smellsort.course import actions

Row = dict[str, Any]
_NO_STEPS = {"step": None, "earlier_step": None, "against_instructions": False}


def table_rows(disclosure: Disclosure, shown: Shown) -> Iterator[tuple[str, Row]]:
    """Each row with its table's name. A row may hold more than its table's columns."""
    record = shown.record
    rounds = {round["name"]: round for round in disclosure.manifest["rounds"]}
    place: Row = {"conversation_id": record["conversation_id"], "split": shown.split}
    for rating in record["ratings"]:
        version = rounds[rating["round"]]["taxonomy_version"]
        yield "ratings", {**place, **rating, "marks": _marks(rating["marks"]), "taxonomy_version": version}
    if not shown.split:
        return
    place |= {f"metadata:{name}": record.get("metadata", {}).get(name, "") for name in disclosure.metadata_names}
    of_session = session_codes(disclosure.book.questions)
    session_labels: dict[str, list[str]] = {session["id"]: [] for session in record["sessions"]}
    for turn in record["turns"] if of_session else ():
        session_labels[turn["session_id"]] += [key for key in codes_in(turn, State.PRESENT) if key in of_session]
    for session in record["sessions"]:
        context = {"system": shown.system, "turns": [_whole(shown, number) for number in session["turns"]]}
        answers = _answers(disclosure, [], session_labels[session["id"]])
        yield "sessions", {**place, **context, **answers, "session_id": session["id"], "text_withheld": shown.withheld}
    for turn in record["turns"]:
        row = place | _turn_row(disclosure, shown, turn, rounds)
        for name in ("labels", "agreed_labels", "not_assessed"):
            row[name] = [key for key in row[name] if key not in of_session]
        row |= _answers(disclosure, row["labels"], session_labels[turn["session_id"]])
        yield shown.split if is_settled(turn) else "unresolved", row
        states = {key: State.NOT_ASSESSED.value if s == State.REVIEW else s for key, s in turn["states"].items()}
        yield "turn_codes", row | {code_column(key): state for key, state in states.items()}


def _answers(disclosure: Disclosure, labels: list[str], session_labels: list[str]) -> Row:
    given = {each.key: each.answers([*labels, *session_labels]) for each in disclosure.book.questions}
    answers = {f"answer:{key}": codes[0] if len(codes) == 1 else "" for key, codes in given.items()}
    return answers | {"session_labels": session_labels}


def _text(shown: Shown, number: int) -> Row:
    turn = shown.turns[number]
    return {"turn": number, "prompt": turn.prompt, "reply": turn.reply, "text_sha256": shown.hashes.get(number, "")}


def _whole(shown: Shown, number: int) -> Row:
    steps = [{"kind": step.kind, "name": step.name, "content": step.content} for step in shown.turns[number].steps]
    done = [
        {
            "step": action.index,
            "at": action.at,
            "kind": action.kind,
            "tool": action.tool,
            "files": list(map(shown.hide, action.files)),
            "outcome": action.outcome,
            "by_sub_agent": bool(action.agent),
            "text": shown.hide(action.text),
        }
        for action in actions(shown.stored.get(number, shown.turns[number]))
    ]
    return _text(shown, number) | {"steps": steps, "actions": done}


def _marks(marks: list[MarkRecord]) -> list[Row]:
    """Each with every key, since a loader takes a table's columns from its first rows."""
    return [{**mark, **{name: mark.get(name, unset) for name, unset in _NO_STEPS.items()}} for mark in marks]


def _turn_row(disclosure: Disclosure, shown: Shown, turn: TurnRecord, rounds: dict[str, Row]) -> Row:
    record, round = shown.record, rounds[turn["rounds"][0]]
    session = next(session for session in record["sessions"] if session["id"] == turn["session_id"])
    return {
        **turn,
        **_text(shown, turn["turn"]),
        "evidence": _marks(turn["evidence"]),
        "labels": codes_in(turn, State.PRESENT),
        "agreed_labels": codes_in(turn, State.PRESENT),
        "disputed": codes_in(turn, State.UNRESOLVED),
        "needs_review": codes_in(turn, State.REVIEW),
        "not_assessed": codes_in(turn, State.NOT_ASSESSED),
        "model": record["model"],
        "language": record["language"],
        "source": disclosure.sources[record["sources"][0]]["name"],
        "round": round["name"],
        "sample": round["sample"],
        "inclusion_probability": session["inclusion"].get(round["name"]),
        "with_suggestions": any(rounds[name]["with_suggestions"] for name in turn["rounds"]),
        "taxonomy_version": disclosure.manifest["taxonomy_version"],
        "rated_on_version": round["taxonomy_version"],
        "text_withheld": shown.withheld,
    }
