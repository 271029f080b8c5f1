from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy.analysis.api import CutSerializer
from taxonomy.board.queries import board_state
from taxonomy.board.serializers import (
    MOST_REVISIONS,
    BoardStateSerializer,
    KnownRevisionSerializer,
    SortOperationSerializer,
)
from taxonomy.decks.actions import MOST_CARDS
from taxonomy.decks.queries import iterations
from taxonomy.models import DraftComment, Iteration, Operation, Reconciliation
from taxonomy.reconciliation import actions
from taxonomy.reconciliation.queries import log, reconciliations, why_draft_is_locked
from workspace.models import Role
from workspace.web.rest import ProjectApi


class ReconciliationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Reconciliation
        fields = ["id", "iteration", "clusters", "version", "created_at"]


class FirstDraftSerializer(CutSerializer):
    categories = serializers.IntegerField(
        required=False, min_value=1, max_value=MOST_CARDS, help_text="A coarser cut, for a level above the clusters."
    )
    keep_singles = serializers.BooleanField(default=True, help_text="A card that stands alone gets a pile.")


class DraftOperationSerializer(SortOperationSerializer):
    why = serializers.CharField(max_length=1000, allow_blank=True, default="")
    base = serializers.IntegerField(
        min_value=0,
        max_value=MOST_REVISIONS,
        help_text="The revision that you saw. If another expert has changed the same thing since, this is refused.",
    )


class DraftStateSerializer(BoardStateSerializer):
    news = serializers.CharField(help_text="The last change by somebody else since your revision.")


class DraftLogSerializer(serializers.ModelSerializer):
    actor = serializers.StringRelatedField()

    class Meta:
        model = Operation
        fields = ["revision", "actor", "steps", "summary", "why", "created_at"]


class DraftCommentSerializer(serializers.ModelSerializer):
    author = serializers.StringRelatedField()
    card = serializers.IntegerField(
        source="card.number", min_value=1, max_value=MOST_CARDS, required=False, allow_null=True
    )
    text = serializers.CharField(max_length=5000)

    class Meta:
        model = DraftComment
        fields = ["id", "author", "card", "text", "created_at"]


class DraftPublishSerializer(KnownRevisionSerializer):
    name = serializers.CharField(max_length=100)
    publish = serializers.BooleanField(default=True, help_text="Otherwise its codes can be edited first.")
    retire = serializers.BooleanField(default=False, help_text="Publish even if earlier labels then count no longer.")


class DraftApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class: type[serializers.Serializer] = ReconciliationSerializer

    def draft(self) -> Reconciliation:
        return get_object_or_404(reconciliations(self.project), pk=self.kwargs["pk"])


class DraftList(DraftApi, ListAPIView):
    """An iteration's drafts."""

    def iteration(self) -> Iteration:
        return get_object_or_404(iterations(self.project), pk=self.kwargs["pk"])

    def get_queryset(self) -> QuerySet[Reconciliation]:
        return self.iteration().reconciliations.all()

    @extend_schema(request=FirstDraftSerializer, responses={201: ReconciliationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Takes a cut as a draft, which ends the sorting."""
        iteration = self.iteration()
        draft = actions.start_reconciliation(actor=self.member, iteration=iteration, **self.parse(FirstDraftSerializer))
        return self.show(draft, status.HTTP_201_CREATED)


class DraftBoard(DraftApi):
    @extend_schema(parameters=[KnownRevisionSerializer], responses=DraftStateSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The draft's piles and the places of its cards."""
        draft = self.draft()
        known = self.parse(KnownRevisionSerializer).get("revision")
        return Response(self.state(draft, known=known, since=known or 0))

    @extend_schema(request=DraftOperationSerializer, responses=DraftStateSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Applies all of an operation's steps, or none, and logs it."""
        draft = self.draft()
        operation = self.parse(DraftOperationSerializer)
        actions.change_draft(actor=self.member, draft=draft, **operation)
        return Response(self.state(draft, known=None, since=operation["base"]))

    def state(self, draft: Reconciliation, *, known: int | None, since: int) -> dict[str, Any]:
        last = log(draft).filter(revision__gt=since).exclude(actor=self.member).last()
        news = f"{last.actor.name}: {last.summary}" if last else ""
        return board_state(draft.board, why_draft_is_locked(draft), known=known) | {"news": news}


class DraftLog(DraftApi, ListAPIView):
    """Every change, with who made it and why."""

    serializer_class = DraftLogSerializer

    def get_queryset(self) -> QuerySet[Operation]:
        return log(self.draft())


class DraftComments(DraftApi, ListAPIView):
    """The experts' comments."""

    serializer_class = DraftCommentSerializer

    def get_queryset(self) -> QuerySet[DraftComment]:
        return self.draft().comments.select_related("author", "card")

    @extend_schema(responses={201: DraftCommentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Comments on the draft, or on one of its cards."""
        draft = self.draft()
        said = self.parse(DraftCommentSerializer)
        number = said.get("card", {}).get("number")
        card = get_object_or_404(draft.iteration.cards(), number=number) if number else None
        comment = actions.add_comment(actor=self.member, draft=draft, text=said["text"], card=card)
        return self.show(comment, status.HTTP_201_CREATED)


class DraftPublish(DraftApi):
    @extend_schema(request=DraftPublishSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Makes a taxonomy version of the draft, which locks it."""
        draft = self.draft()
        actions.make_taxonomy(actor=self.member, draft=draft, **self.parse(DraftPublishSerializer))
        return self.show(draft)
