"""Removes a withdrawn source's text from the rounds."""

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.models import Assignment, Mark, RoundSession, Submission, Suggestion
from annotator.models.ratings import StoredAnswer
from annotator.rounds.assigning import hand_back
from annotator.rounds.locks import hold_round
from ingest.models import Source, Turn
from ingest.sources.queries import turns_from
from ingest.withdrawn import sessions_extended_by

NO_QUOTE = {"quote": "", "quote_side": "", "quote_start": None, "quote_end": None}


@transaction.atomic
def erase_quotes(*, source: Source) -> None:
    """Codes and raters' own notes stay. Sessions that nobody has rated are excluded, as they have no text to rate."""
    items = RoundSession.objects.filter(
        Q(session__conversation__source=source) | Q(session__in=sessions_extended_by([source]))
    )
    for round_id in items.order_by("round_id").values_list("round", flat=True).distinct():
        hold_round(round_id)
    assignments = Assignment.objects.filter(item__in=items)
    Mark.objects.filter(rating__assignment__in=assignments, rating__turn__in=turns_from(source)).update(**NO_QUOTE)
    Suggestion.objects.filter(item__in=items, turn__in=turns_from(source)).update(reason="", **NO_QUOTE)
    _unquote_answers(assignments, source)
    for pk, gold in items.filter(round__is_calibration=True).values_list("pk", "gold"):
        RoundSession.objects.filter(pk=pk).update(gold=[turn | {"reason": ""} for turn in gold])
    hand_back(assignments)
    rated = Q(pk__in=assignments.filter(state=Assignment.State.SUBMITTED).values("item"))
    items.filter(~rated, excluded_reason="", round__closed_at=None).update(excluded_reason="Its source was withdrawn")


def _unquote_answers(assignments: QuerySet[Assignment], source: Source) -> None:
    """Where the source only added turns to a conversation, the quotes of the other turns stay."""
    extended = Turn.objects.filter(conversation__in=source.added_turns.values("conversation"))
    kept = set(extended.exclude(pk__in=turns_from(source)).values_list("conversation", "number"))

    def unquoted(answer: StoredAnswer, chat: int) -> StoredAnswer:
        return [
            turn if (chat, turn["turn"]) in kept else turn | {"marks": [mark | NO_QUOTE for mark in turn["marks"]]}
            for turn in answer
        ]

    submissions = Submission.objects.filter(assignment__in=assignments)
    for pk, answer, chat in submissions.values_list("pk", "answer", "assignment__item__session__conversation"):
        Submission.objects.filter(pk=pk).update(answer=unquoted(answer, chat))
    drafts = assignments.filter(draft__isnull=False)
    for pk, draft, chat in drafts.values_list("pk", "draft", "item__session__conversation"):
        Assignment.objects.filter(pk=pk).update(draft=unquoted(draft or [], chat))
