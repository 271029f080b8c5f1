from typing import Any

from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.explore import actions
from annotator.explore.dumps import DUMPS, dump_lines
from annotator.explore.queries import note_or_404
from annotator.labels.blindness import hidden_notice, labelling_rounds
from annotator.labels.listing import ListedTurnPageSerializer, page_of_turns, turns_with_code
from annotator.models import TurnNote
from annotator.reader.answers import MAX_NOTE
from annotator.reader.serializers import LARGEST, MarkAnswerSerializer
from taxonomy.versions.access import version_or_404
from workspace.models import Member, Role
from workspace.web.downloads import download
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class NewTurnNoteSerializer(MarkAnswerSerializer):
    """A note gives its quote as a mark does."""

    turn = serializers.IntegerField(min_value=1, max_value=LARGEST)
    text = serializers.CharField(max_length=MAX_NOTE)
    code = note = earlier_turn = earlier_step = against_instructions = None

    def validate(self, data: Any) -> Any:
        return data


class TurnNoteSerializer(serializers.ModelSerializer):
    turn = serializers.IntegerField(source="turn.number")

    class Meta:
        model = TurnNote
        fields = ["id", "turn", "text", "quote", "quote_side", "quote_start", "quote_end", "step"]


class NoteCardSerializer(serializers.Serializer):
    deck = id_field(source="deck_id", required=False, allow_null=True, help_text="By default a new deck.")
    number = serializers.IntegerField(read_only=True)


class DumpQuerySerializer(serializers.Serializer):
    round = id_field(required=False, help_text="For labels: only this round.")


class PageQuerySerializer(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class CodeTurnsSerializer(ListedTurnPageSerializer):
    hidden = serializers.SerializerMethodField(help_text="Says which rounds are hidden from you, if any are.")

    def get_hidden(self, page: object) -> str:
        member = self.context["view"].member
        return hidden_notice(member, labelling_rounds(member.project))


def dump_download(member: Member, what: str, round: int | None = None) -> HttpResponseBase:
    if what not in DUMPS:
        raise Http404
    project = member.project
    lines = dump_lines(project, what, member, chosen(project.rounds, round, "round"))
    return download(lines, f"{project.slug}-{what}.jsonl")


class ExpertApi(ProjectApi):
    read_role = write_role = Role.EXPERT


class NoteCreate(ExpertApi):
    serializer_class = TurnNoteSerializer

    @extend_schema(request=NewTurnNoteSerializer, responses={201: TurnNoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Makes a note on a turn, outside any round. The conversation's `annotations/` lists them."""
        conversation = get_object_or_404(self.project.conversations, pk=pk)
        note = actions.add_note(actor=self.member, conversation=conversation, **self.parse(NewTurnNoteSerializer))
        return self.show(note, status.HTTP_201_CREATED)


class NoteDetail(ExpertApi):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a note of yours."""
        actions.delete_note(actor=self.member, note=note_or_404(self.member, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class NoteCard(ExpertApi):
    serializer_class = NoteCardSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Makes a card of a note."""
        note = note_or_404(self.member, pk)
        deck = chosen(self.project.decks, self.parse(NoteCardSerializer).get("deck_id"), "deck")
        return self.show(actions.make_card(actor=self.member, note=note, deck=deck))


class CodeTurns(ExpertApi):
    serializer_class = CodeTurnsSerializer

    @extend_schema(parameters=[PageQuerySerializer])
    def get(self, request: Request, pk: int, key: str) -> Response:
        """The turns that have a code or one under it, with their quotes."""
        turns = turns_with_code(version_or_404(self.member, pk, key), key, self.member)
        return self.show(page_of_turns(turns, self.parse(PageQuerySerializer)["page"]))


class Dump(ExpertApi):
    @extend_schema(
        parameters=[OpenApiParameter("what", str, OpenApiParameter.PATH, enum=list(DUMPS)), DumpQuerySerializer],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, what: str) -> HttpResponseBase:
        """The JSON Lines that `smellsort dump` prints."""
        return dump_download(self.member, what, **self.parse(DumpQuerySerializer))
