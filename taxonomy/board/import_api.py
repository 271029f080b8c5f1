from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort.cardsort.exchange import LONG_COLUMNS
from taxonomy.board.imports import import_file
from taxonomy.decks.card_api import AddedCountSerializer
from taxonomy.decks.queries import iterations
from workspace.models import Member, Role
from workspace.web.rest import ProjectApi
from workspace.web.table_preview import chosen_columns


class SortsFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A long table or a kardSort file.")
    flat = serializers.BooleanField(default=False, help_text="A / in a pile's name does not nest it.")
    by_models = serializers.BooleanField(default=False, help_text="The sorters are models.")


class SortImport(ProjectApi):
    write_role = Role.EXPERT
    parser_classes = [MultiPartParser]

    @extend_schema(request=SortsFileSerializer, responses=AddedCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Imports submitted sorts, and their cards if the deck is empty. `column_item` and the like name columns."""
        iteration = get_object_or_404(iterations(self.project), pk=pk)
        sent = self.parse(SortsFileSerializer)
        kind = Member.Kind.MODEL if sent["by_models"] else Member.Kind.PERSON
        added = import_file(
            actor=self.member,
            iteration=iteration,
            file=sent["file"],
            nested=not sent["flat"],
            kind=kind,
            mapping=chosen_columns(request.data, LONG_COLUMNS),
        )
        return Response({"added": len(added)})
