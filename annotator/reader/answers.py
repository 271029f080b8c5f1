"""A rater's answer on a session, and the checks that it must pass before it is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from annotator.evidence import check_first_turn, quote_fields
from annotator.models import Round
from annotator.models.ratings import StoredAnswer
from ingest.models import Turn
from smellsort.codebook.questions import check_answers, session_codes
from smellsort.course import actions
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.evidence import STEP_FIELDS, quotable_text, step_fields

MAX_NOTE = 10_000
MAX_QUOTE = 10_000


@dataclass(frozen=True)
class MarkAnswer:
    """With no code it is a note. Give a quote by its side and offsets, or by its text, which is then looked for."""

    code: str = ""
    note: str = ""
    earlier_turn: int | None = None
    quote: str = ""
    quote_side: str = ""
    quote_start: int | None = None
    quote_end: int | None = None
    step: int | None = None
    earlier_step: int | None = None
    against_instructions: bool = False

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name not in STEP_FIELDS} | step_fields(self)


@dataclass(frozen=True)
class TurnAnswer:
    """A turn that an answer leaves out is clean. `rejected` are the codes of suggestions that were turned down."""

    turn: int
    marks: Sequence[MarkAnswer] = ()
    in_doubt: bool = False
    note: str = ""
    rejected: Sequence[str] = ()


def checked_answer(answer: Iterable[TurnAnswer], round: Round, turns: Mapping[int, Turn]) -> StoredAnswer:
    """`turns` are the session's, by number."""
    stored: dict[int, dict[str, Any]] = {}
    for given in answer:
        if given.turn not in turns:
            raise InputError(f"Turn {given.turn} is not part of this session.")
        if given.turn in stored:
            raise InputError(f"Turn {given.turn} is in the answer twice.")
        codes = [mark.code for mark in given.marks if mark.code]
        if unknown := {*codes, *given.rejected}.difference(round.code_keys):
            raise InputError(f"This round does not ask about {storable(', '.join(sorted(unknown)))}.")
        if given.turn == min(turns):
            check_first_turn(round, turns[given.turn], codes)
        elif misplaced := session_codes(round.questions).intersection(codes):
            raise InputError(f"{min(misplaced)} is about the whole session. Give it on turn {min(turns)}, the first.")
        check_answers(round.questions, codes, f"turn {given.turn}", complete=False)
        marks = dict.fromkeys(checked_mark(mark, turns[given.turn], turns) for mark in given.marks)
        stored[given.turn] = {
            "turn": given.turn,
            "marks": [mark.as_json() for mark in marks if mark != MarkAnswer()],
            "in_doubt": given.in_doubt,
            "note": storable(given.note).strip(),
            "rejected": sorted(set(given.rejected).difference(codes)),
        }
    return [turn for _, turn in sorted(stored.items()) if any(turn[name] for name in turn if name != "turn")]


def check_complete(answer: StoredAnswer, round: Round, turns: Mapping[int, Turn]) -> None:
    """A draft may hold a note that has only its quote so far, and open questions. A submitted answer may not."""
    labels = {turn["turn"]: {mark["code"] for mark in turn["marks"]} for turn in answer}
    questions, first = round.questions, min(turns)
    for number in turns:
        asked = [question for question in questions if question.unit == "turn" or number == first]
        check_answers(asked, labels.get(number, ()), f"turn {number}", complete=True)
    for turn in answer:
        if any(not mark["code"] and not mark["note"] for mark in turn["marks"]):
            raise InputError(f"A note on turn {turn['turn']} is empty. Say what went wrong, or remove it.")


def checked_mark(mark: MarkAnswer, turn: Turn, turns: Mapping[int, Turn]) -> MarkAnswer:
    if mark.earlier_turn is not None and not (mark.earlier_turn in turns and mark.earlier_turn < turn.number):
        raise InputError(f"Turn {mark.earlier_turn} does not come before turn {turn.number} in this session.")
    if mark.against_instructions and not turn.conversation.system.strip():
        raise InputError("This session has no standing instructions for a mark to go against.")
    unquoted = MarkAnswer(mark.code, storable(mark.note).strip(), mark.earlier_turn, **step_fields(mark))
    checked = replace(unquoted, **_checked_quote(mark, turn))
    _check_steps(checked, turn)
    return checked


def _check_steps(mark: MarkAnswer, turn: Turn) -> None:
    named = {mark.step, mark.earlier_step} - {None}
    if named and (unknown := named.difference(action.index for action in actions(turn.as_chat()))):
        raise InputError(f"Turn {turn.number} has no step {unknown.pop()} that a mark can point at.")
    if mark.step is not None and mark.earlier_step is not None and mark.earlier_step >= mark.step:
        raise InputError(f"A mark on turn {turn.number} goes against a step that does not come before its own.")


def _checked_quote(mark: MarkAnswer, turn: Turn) -> dict[str, Any]:
    start, end = mark.quote_start, mark.quote_end
    if start is None and end is None:
        found = mark.quote and quote_fields(turn, mark.quote, mark.quote_side, mark.step)
        if mark.quote and not found:
            raise InputError(f"A quote on turn {turn.number} is not in its text.")
        return found or {}
    text = quotable_text(turn.as_chat(), mark.quote_side, mark.step)
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise InputError(f"A quote on turn {turn.number} needs a side or a step, and a start and an end in its text.")
    if end - start > MAX_QUOTE:
        raise InputError(f"A quote on turn {turn.number} is longer than {MAX_QUOTE:,} characters. Select less.")
    return {"quote": text[start:end], "quote_side": mark.quote_side, "quote_start": start, "quote_end": end}
