from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort.errors import InputError
from taxonomy.decks import actions
from taxonomy.decks.queries import cards, cards_alike, decks, turns_around
from taxonomy.decks.sources import CARD_COLUMNS, cards_from_sample, cards_from_table
from taxonomy.models import Card, Deck
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi
from workspace.web.table_preview import chosen_columns


class DeckCardSerializer(serializers.ModelSerializer):
    name = serializers.CharField(read_only=True, help_text="What results and files call it.")

    class Meta:
        model = Card
        fields = ["number", "name", "note", "quote", "first_iteration"]


class CardTurnSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    prompt = serializers.CharField()
    reply = serializers.CharField()


class CardInContextSerializer(serializers.Serializer):
    card = DeckCardSerializer()
    turn = serializers.IntegerField(allow_null=True, help_text="The number of the turn that it is about.")
    turns = CardTurnSerializer(many=True)


class CardAlikeSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    similarity = serializers.FloatField()


class CardSourceSerializer(serializers.Serializer):
    file = serializers.FileField(required=False, help_text="A table of cards.")
    sample = id_field(required=False, help_text="In place of a file: a card for each session.")


class AddedCountSerializer(serializers.Serializer):
    added = serializers.IntegerField()


class CardApi(ProjectApi):
    read_role = Role.ANNOTATOR
    write_role = Role.EXPERT
    serializer_class = DeckCardSerializer

    def deck(self) -> Deck:
        return get_object_or_404(decks(self.project), pk=self.kwargs["pk"])

    def card(self) -> Card:
        return get_object_or_404(cards(self.project), deck=self.kwargs["pk"], number=self.kwargs["number"])


class CardList(CardApi, ListAPIView):
    """A deck's cards."""

    def get_queryset(self) -> QuerySet[Card]:
        return self.deck().cards.all()

    @extend_schema(request=CardSourceSerializer, responses=AddedCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Adds the cards of a table or of a sample that the deck lacks. `column_note` and the like name columns."""
        deck, source = self.deck(), self.parse(CardSourceSerializer)
        if "file" in source:
            offered = cards_from_table(self.project, source["file"], chosen_columns(request.data, CARD_COLUMNS))
        elif sample := chosen(self.project.samples, source.get("sample"), "sample"):
            offered = cards_from_sample(sample)
        else:
            raise InputError("Send a `file`, or the id of one of this project's samples.")
        return Response({"added": len(actions.add_cards(actor=self.member, deck=deck, cards=offered))})


class CardDetail(CardApi):
    serializer_class = CardInContextSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        """A card with the turns around it."""
        card = self.card()
        return self.show({"card": card, "turn": card.turn and card.turn.number, "turns": turns_around(card)})


class CardsAlike(CardApi):
    pagination_class = None

    @extend_schema(responses=CardAlikeSerializer(many=True))
    def get(self, request: Request, pk: int, number: int) -> Response:
        """Cards with similar words, if the deck's owner allows it."""
        return Response([{"number": other, "similarity": score} for other, score in cards_alike(self.card())])
