from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy.decks import actions
from taxonomy.decks.queries import decks, iterations
from taxonomy.models import Deck, Iteration
from taxonomy.versions.queries import published_versions
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class IterationSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text="`open`, `closed` or `hybrid`.")

    class Meta:
        model = Iteration
        fields = ["id", "number", "kind", "version", "ended_at"]


class DeckSerializer(serializers.ModelSerializer):
    iterations = IterationSerializer(many=True, read_only=True)

    class Meta:
        model = Deck
        fields = ["id", "name", "instructions", "allows_alike", "created_at", "iterations"]


class DeckSettingsSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    instructions = serializers.CharField(max_length=5000, allow_blank=True, default="")
    allows_alike = serializers.BooleanField(default=False)


class NewIterationSerializer(serializers.Serializer):
    kind = serializers.RegexField("^(open|closed|hybrid)$", default="open")
    version = id_field(allow_null=True, default=None, help_text="A published taxonomy's id.")


class NewDeckSerializer(DeckSettingsSerializer, NewIterationSerializer):
    pass


class DeckApi(ProjectApi):
    read_role = Role.ANNOTATOR
    write_role = Role.EXPERT
    serializer_class = DeckSerializer

    def get_queryset(self) -> QuerySet[Deck]:
        return decks(self.project).prefetch_related("iterations")

    def with_version(self, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"version": chosen(published_versions(self.project), fields["version"], "published taxonomy")}


class DeckList(DeckApi, ListAPIView):
    """The project's decks."""

    @extend_schema(request=NewDeckSerializer, responses={201: DeckSerializer})
    def post(self, request: Request) -> Response:
        """Creates an empty deck with its first iteration."""
        fields = self.with_version(self.parse(NewDeckSerializer))
        return self.show(
            actions.create_deck(project=self.project, actor=self.member, **fields), status.HTTP_201_CREATED
        )


class DeckDetail(DeckApi, RetrieveAPIView):
    """A deck and its iterations."""

    @extend_schema(request=DeckSettingsSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Changes a deck's settings."""
        deck = self.get_object()
        actions.update_deck(actor=self.member, deck=deck, **self.parse(DeckSettingsSerializer))
        return self.show(deck)

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a deck that nobody has sorted."""
        actions.delete_deck(actor=self.member, deck=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class IterationCreate(DeckApi):
    serializer_class = IterationSerializer

    @extend_schema(request=NewIterationSerializer, responses={201: IterationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Ends the present iteration and starts the next."""
        deck = self.get_object()
        fields = self.with_version(self.parse(NewIterationSerializer))
        return self.show(actions.start_iteration(actor=self.member, deck=deck, **fields), status.HTTP_201_CREATED)


class IterationEnd(ProjectApi):
    write_role = Role.EXPERT
    serializer_class = IterationSerializer

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Locks every sort of an iteration."""
        iteration = get_object_or_404(iterations(self.project), pk=pk)
        actions.end_iteration(actor=self.member, iteration=iteration)
        return self.show(iteration)
