"""Joins what several rounds say about a turn into one outcome, code by code."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.labels.carrying import Carrier
from annotator.labels.states import Settlement, TurnState
from annotator.models import Mark, Round
from corpus.contents.options import RepeatRule
from corpus.contents.records import MarkRecord, RatingRecord, TurnRecord
from smellsort.codebook import Question
from smellsort.codebook.lineage import State, with_one_answer
from smellsort.evidence import step_fields
from workspace.models import Member

# A turn whose codes were settled in different ways is marked with the one that a reader most needs to know.
_NOTABLE_FIRST = (Settlement.OVERRULED, Settlement.VERDICT, Settlement.MAJORITY, Settlement.SINGLE_RATER)


@dataclass(frozen=True, eq=False)
class Reading:
    """One round's outcome on a turn. `states` is in the codes of the release's version."""

    round: Round
    carrier: Carrier
    turn: TurnState
    states: dict[str, State]

    @property
    def by_people(self) -> bool:
        return self.turn.answers[0].rater.kind == Member.Kind.PERSON

    @property
    def weight(self) -> tuple[bool, bool, int]:
        return self.by_people, len(self.turn.answers) > 1 or self.turn.verdict is not None, self.round.pk

    @property
    def settlement(self) -> Settlement:
        """How it settled the codes that it did settle."""
        if self.turn.is_settled:
            return self.turn.settlement
        return Settlement.AGREED if len(self.turn.answers) > 1 else Settlement.SINGLE_RATER


def join_turn(readings: Sequence[Reading], rule: str, questions: Sequence[Question]) -> TurnRecord | None:
    """None if no round says anything of the turn that still holds."""
    ranked = sorted(readings, key=lambda reading: reading.weight, reverse=True)
    decisions = {key: _decide(ranked, key, rule) for key in ranked[0].states}
    # Each code may have been decided by another round.
    checked = with_one_answer({key: state for key, (state, _) in decisions.items()}, questions)
    decisions = {key: (checked[key], decider) for key, (_, decider) in decisions.items()}
    decided = {decider for _, decider in decisions.values()}
    deciders = [reading for reading in ranked if reading in decided]
    if not deciders:
        return None
    kinds = {reading.turn.answers[0].rater.kind for reading in deciders}
    verdicts = (reading.turn.verdict for reading in deciders)
    return {
        "turn": deciders[0].turn.number,
        "session_id": deciders[0].turn.item.session.key,
        "states": {key: state.value for key, (state, _) in decisions.items()},
        "settled_by": _settlement({state for state, _ in decisions.values()}, deciders),
        "verdict_reason": "\n".join(verdict.reason for verdict in verdicts if verdict and verdict.reason),
        "labelled_by": kinds.pop() if len(kinds) == 1 else "mixed",
        "raters": min(len(reading.turn.answers) for reading in deciders),
        "rounds": [reading.round.name for reading in deciders],
        "evidence": [
            _mark_record(rater, mark, key)
            for key, (state, decider) in decisions.items()
            if decider and state is State.PRESENT
            for rater, mark in decider.turn.evidence
            if key in decider.carrier.resolve(mark.code_key).certain
        ],
    }


def rating_records(reading: Reading) -> list[RatingRecord]:
    turn = reading.turn
    return [
        {
            "round": reading.round.name,
            "session_id": turn.item.session.key,
            "turn": turn.number,
            "rater": answer.rater.name,
            "rater_kind": answer.rater.kind,
            "labels": sorted(answer.labels),
            "covered": sorted(answer.covered),
            "in_doubt": answer.in_doubt,
            "seen_discussed": answer.seen_discussed,
            "in_agreement": counts and not answer.seen_discussed,
            "marks": [_mark_record(answer.rater, mark, mark.code_key) for mark in answer.marks],
        }
        for answers, counts in ((turn.answers, True), (turn.set_aside, False))
        for answer in answers
    ]


def _decide(ranked: Sequence[Reading], key: str, rule: str) -> tuple[State, Reading | None]:
    if len(ranked) == 1:
        return (state := ranked[0].states[key]), None if state is State.NOT_ASSESSED else ranked[0]
    voices = [reading for reading in ranked if reading.states[key] is not State.NOT_ASSESSED]
    voices = [voice for voice in voices if voice.by_people == voices[0].by_people]
    # A label that needed another look has had it, once a round on a newer version has assessed the code.
    looked_again = max((voice.carrier.number for voice in voices if voice.states[key] is not State.REVIEW), default=0)
    voices = [v for v in voices if v.states[key] is not State.REVIEW or v.carrier.number >= looked_again]
    if not voices:
        return State.NOT_ASSESSED, None
    if rule == RepeatRule.AGREE and {State.PRESENT, State.ABSENT} <= {voice.states[key] for voice in voices}:
        return State.UNRESOLVED, voices[0]
    return voices[0].states[key], voices[0]


def _settlement(states: set[State], deciders: Sequence[Reading]) -> str:
    if open_state := next((state for state in (State.UNRESOLVED, State.REVIEW) if state in states), None):
        return open_state.value
    ways = {reading.settlement for reading in deciders}
    return next((way for way in _NOTABLE_FIRST if way in ways), Settlement.AGREED).value


def _mark_record(rater: Member, mark: Mark, code: str) -> MarkRecord:
    return {
        "code": code,
        "rater": rater.name,
        "quote": mark.quote,
        "side": mark.quote_side,
        "start": mark.quote_start,
        "end": mark.quote_end,
        "earlier_turn": mark.earlier_turn.number if mark.earlier_turn else None,
        "note": mark.note,
        **step_fields(mark),  # type: ignore[typeddict-item]
    }
