"""A detector's findings, handed down to a round for its raters to accept or reject."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from annotator.evidence import has_nothing_earlier, needing_earlier_turn, quote_fields
from annotator.models import Assignment, Round, Suggestion
from annotator.rounds.assigning import BATCH
from annotator.rounds.locks import hold_open_round
from ingest.models import Turn
from smellsort.codebook.questions import session_codes
from smellsort.errors import RefusedError
from smellsort.evidence import step_fields
from workspace.audit.actions import record
from workspace.models import Member


@dataclass(frozen=True)
class Suggested:
    """`earlier_turn` is a turn's number. A quote that is not in the turn is dropped."""

    turn: Turn
    code_key: str
    reason: str = ""
    quote: str = ""
    side: str = ""
    earlier_turn: int | None = None
    step: int | None = None
    earlier_step: int | None = None
    against_instructions: bool = False


@transaction.atomic
def offer_suggestions(*, actor: Member | None, round: Round, detector: str, findings: Iterable[Suggested]) -> int:
    """Replaces the round's suggestions with those findings that are about its sessions and codes, and counts them."""
    _hold_unstarted(round)
    items = {
        (conversation_id, number): (item_id, numbers)
        for item_id, conversation_id, numbers in round.items.values_list(
            "pk", "session__conversation", "session__turn_numbers"
        )
        for number in numbers
    }
    rows, not_on_first = {}, needing_earlier_turn(round)
    for found in findings:
        place = items.get((found.turn.conversation_id, found.turn.number))
        if not place or found.code_key not in round.code_keys:
            continue
        # The run may have judged a longer session, in which this turn was not the first.
        if found.code_key in session_codes(round.questions) and found.turn.number != min(place[1]):
            continue
        needs_more = found.turn.number == min(place[1]) and found.code_key in not_on_first
        if not (needs_more and has_nothing_earlier(found.turn)):
            rows[found.turn.pk, found.code_key] = _suggestion(found, detector, *place)
    Suggestion.objects.filter(item__round=round).delete()
    Suggestion.objects.bulk_create(rows.values(), batch_size=BATCH)
    round.shows_suggestions = True
    round.save(update_fields=["shows_suggestions"])
    summary = f"Turned on suggestions by {detector} in the round “{round}”"
    record(project=round.project, actor=actor, action="round.suggestions", summary=summary)
    return len(rows)


def _hold_unstarted(round: Round) -> None:
    hold_open_round(round.pk)
    if round.is_open_coding or round.is_calibration:
        raise RefusedError("Only a labelling round can show suggestions.")
    if Assignment.objects.filter(item__round=round, state=Assignment.State.SUBMITTED).exists():
        raise RefusedError(
            f"Labels have been submitted in “{round}”, and all of a round's labels are made in the same way. "
            "Start a new round to change the suggestions."
        )


def _suggestion(found: Suggested, detector: str, item_id: int, numbers: list[int]) -> Suggestion:
    is_earlier = found.earlier_turn in [number for number in numbers if number < found.turn.number]
    return Suggestion(
        item_id=item_id,
        turn=found.turn,
        detector=detector[:200],
        code_key=found.code_key,
        reason=found.reason,
        earlier_turn_number=found.earlier_turn if is_earlier else None,
        **step_fields(found) | quote_fields(found.turn, found.quote, found.side, found.step),
    )
