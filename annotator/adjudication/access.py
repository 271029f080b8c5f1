"""Fetching what adjudication shows. An expert who rates in a round gets none of it until they finish."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.labels.blindness import labelling_rounds, require_sight
from annotator.labels.queries import turn_state
from annotator.labels.states import TurnState
from annotator.models import Round, RoundSession, TurnComment, Verdict
from workspace.models import Member


def round_or_404(member: Member, pk: int) -> Round:
    round = get_object_or_404(labelling_rounds(member.project), pk=pk)
    require_sight(member, round)
    return round


def item_or_404(member: Member, pk: int) -> RoundSession:
    items = RoundSession.objects.filter(round__in=labelling_rounds(member.project)).select_related("round")
    item = get_object_or_404(items, pk=pk)
    require_sight(member, item.round)
    return item


def turn_or_404(member: Member, pk: int, number: int) -> TurnState:
    if state := turn_state(item_or_404(member, pk), number, member):
        return state
    raise Http404


def comments_on(state: TurnState) -> QuerySet[TurnComment]:
    return state.item.comments.filter(turn=state.turn_id).select_related("author").order_by("pk")


def earlier_verdicts(state: TurnState) -> QuerySet[Verdict]:
    replaced = state.item.verdicts.filter(turn=state.turn_id, withdrawn_at__isnull=False)
    return replaced.select_related("expert").order_by("-pk")
