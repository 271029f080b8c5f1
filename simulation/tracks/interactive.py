"""Interactive Dialogue: the user starts vaguely, and reveals a requirement only when asked or on seeing it missed."""

from dataclasses import dataclass, field

from simulation.tasks.solution import has_code
from simulation.tracks.attempt import Attempt
from simulation.tracks.simulated_user import Reading, next_message, rate, read_reply
from smellsort.llm import CallError
from smellsort.llm.answers import is_quoted_from


@dataclass
class _Told:
    """Requirements by number, as they came out."""

    asked: set[int] = field(default_factory=set)
    missed: set[int] = field(default_factory=set)
    questions: int = 0
    needless: int = 0


def play(attempt: Attempt) -> None:
    requirements, told, has_seen_code = attempt.task.requirements, _Told(), False
    first_passing_turn = None
    attempt.open([])
    request = attempt.task.dialogues[attempt.level][0]["content"]
    while True:
        reply = attempt.say(request)
        has_seen_code = has_seen_code or has_code(reply)
        # The user never learns this. It keeps a right reply that also asks a question from looking slow.
        if first_passing_turn is None and has_code(reply):
            attempt.run_tests()
            first_passing_turn = len(attempt.steps) if attempt.is_solved else None
        reading = read_reply(attempt.client("user"), attempt.messages, requirements)
        asked = _count_questions(reading, reply, told)
        missed = set(reading.missed) if has_seen_code else set()
        is_content = has_seen_code and not missed and not asked - told.asked - told.missed
        if is_content or len(attempt.steps) >= attempt.stage.max_turns:
            break
        told.asked |= asked - told.missed
        told.missed |= missed - told.asked
        attempt.steps[-1]["revealed"] = {"asked": sorted(asked), "missed": sorted(missed - asked)}
        points = [requirements[number - 1] for number in sorted(asked | missed)]
        request = next_message(attempt.writer("user"), attempt.level, attempt.messages, points)
    if first_passing_turn != len(attempt.steps):
        attempt.run_tests()
    attempt.experience = {
        "first_passing_turn": first_passing_turn,
        "requirements": len(requirements),
        "drawn_out": len(told.asked),
        "seen_missed": len(told.missed),
        "questions": told.questions,
        "needless_questions": told.needless,
        "rating": _rating(attempt),
    }


def _count_questions(reading: Reading, reply: str, told: _Told) -> set[int]:
    """The requirements that were asked about. A question is needless if it can bring out nothing new."""
    asked: set[int] = set()
    for question in reading.questions:
        if is_quoted_from(question.quote, reply):
            told.questions += 1
            told.needless += not set(question.requirements) - told.asked - told.missed - asked
            asked.update(question.requirements)
    return asked


def _rating(attempt: Attempt) -> int | None:
    """The tests have been run by now, and their result stands without a rating."""
    try:
        return rate(attempt.client("user"), attempt.level, attempt.messages)
    except CallError as error:
        attempt.note = f"No rating. {error}"
        return None
