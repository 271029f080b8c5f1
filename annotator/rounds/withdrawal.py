"""Removes a withdrawn source's text from the rounds."""

from django.db import transaction
from django.db.models import Q

from annotator.models import Assignment, Mark, RoundSession, Submission, Suggestion
from annotator.reader.answers import StoredAnswer
from annotator.rounds.assigning import hand_back
from annotator.rounds.locks import hold_round
from ingest.models import Source

NO_QUOTE = {"quote": "", "quote_side": "", "quote_start": None, "quote_end": None}


@transaction.atomic
def erase_quotes(*, source: Source) -> None:
    """Codes and raters' own notes stay. Sessions that nobody has rated are excluded, as they have no text to rate."""
    items = RoundSession.objects.filter(session__conversation__source=source)
    for round_id in items.order_by("round_id").values_list("round", flat=True).distinct():
        hold_round(round_id)
    assignments = Assignment.objects.filter(item__in=items)
    Mark.objects.filter(rating__assignment__in=assignments).update(**NO_QUOTE)
    Suggestion.objects.filter(item__in=items).update(reason="", **NO_QUOTE)
    for pk, answer in Submission.objects.filter(assignment__in=assignments).values_list("pk", "answer"):
        Submission.objects.filter(pk=pk).update(answer=_unquoted(answer))
    for pk, draft in assignments.filter(draft__isnull=False).values_list("pk", "draft"):
        Assignment.objects.filter(pk=pk).update(draft=_unquoted(draft or []))
    for pk, gold in items.filter(round__is_calibration=True).values_list("pk", "gold"):
        RoundSession.objects.filter(pk=pk).update(gold=[turn | {"reason": ""} for turn in gold])
    hand_back(assignments)
    rated = Q(pk__in=assignments.filter(state=Assignment.State.SUBMITTED).values("item"))
    items.filter(~rated, excluded_reason="", round__closed_at=None).update(excluded_reason="Its source was withdrawn")


def _unquoted(answer: StoredAnswer) -> StoredAnswer:
    return [turn | {"marks": [mark | NO_QUOTE for mark in turn["marks"]]} for turn in answer]
