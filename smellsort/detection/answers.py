"""Holding a detection to the codebook's questions."""

from collections.abc import Iterable
from dataclasses import replace

from smellsort.codebook.questions import Question, session_codes
from smellsort.detection.protocol import DOUBTFUL, THRESHOLD, Detection


def as_answers(detection: Detection, questions: Iterable[Question], first_turn: int) -> Detection:
    """A question that takes one answer gets its likeliest code, and a session's is answered on the first turn only.

    Such a question that has no answer counts as not judged, since "none of them" is not among its answers.
    """
    questions = list(questions)
    if not questions:
        return detection
    of_session = session_codes(questions)
    judged = {turn: codes if turn == first_turn else codes - of_session for turn, codes in detection.judged.items()}
    found = {(each.turn, each.code): each for each in (*detection.doubts, *detection.findings)}
    for turn, codes in judged.items():
        for question in (question for question in questions if question.is_exclusive):
            rivals = [found[turn, code] for code in question.answers(codes) if (turn, code) in found]
            best = max(rivals, key=lambda each: each.score, default=None)
            found |= {(turn, each.code): replace(each, score=min(each.score, DOUBTFUL)) for each in rivals}
            # If some codes were not judged, the answer may be one of those, so a weak best guess does not stand.
            if best and (best.score >= THRESHOLD or codes.issuperset(question.codes)):
                found[turn, best.code] = replace(best, score=max(best.score, THRESHOLD))
            elif codes.issuperset(question.codes):
                judged[turn] = judged[turn].difference(question.codes)
    kept = [found[turn, code] for turn, code in sorted(found) if turn == first_turn or code not in of_session]
    findings = tuple(each for each in kept if each.score >= THRESHOLD)
    return replace(detection, judged=judged, findings=findings, doubts=tuple(e for e in kept if e.score < THRESHOLD))
