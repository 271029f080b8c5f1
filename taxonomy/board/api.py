from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort.cardsort.exchange import LONG_COLUMNS
from taxonomy.board import actions
from taxonomy.board.imports import delete_imported_sorts, import_file
from taxonomy.board.model_sorts import start_model_sort
from taxonomy.board.queries import board_state, own_sorts, progress, why_sort_is_locked
from taxonomy.board.serializers import BoardStateSerializer, KnownRevisionSerializer, SortOperationSerializer
from taxonomy.decks.card_api import AddedCountSerializer
from taxonomy.decks.queries import iterations
from taxonomy.models import Sort
from workspace.endpoints.api import CapSerializer
from workspace.endpoints.forms import cap_from
from workspace.jobs.api import JobSerializer
from workspace.models import Member, Role
from workspace.web.rest import ProjectApi
from workspace.web.table_preview import chosen_columns


class OwnSortSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="`sorting` or `submitted`.")

    class Meta:
        model = Sort
        fields = ["id", "iteration", "state"]


class SortStartSerializer(serializers.Serializer):
    carry_over = serializers.BooleanField(default=False, help_text="Start from your piles of the last iteration.")


class SorterProgressSerializer(serializers.Serializer):
    sorter = serializers.CharField()
    kind = serializers.CharField()
    state = serializers.CharField()
    placed = serializers.IntegerField()
    is_imported = serializers.BooleanField()
    changed_at = serializers.DateTimeField()


class OwnSortApi(ProjectApi):
    read_role = write_role = Role.ANNOTATOR
    serializer_class = OwnSortSerializer

    def get_queryset(self) -> QuerySet[Sort]:
        return own_sorts(self.member)


class OwnSortList(OwnSortApi, ListAPIView):
    """Your own sorts."""


class SortStart(OwnSortApi):
    @extend_schema(request=SortStartSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Starts your sort of an iteration, or gives the one that you have."""
        iteration = get_object_or_404(iterations(self.project), pk=pk)
        return self.show(actions.start_sort(actor=self.member, iteration=iteration, **self.parse(SortStartSerializer)))


class SortBoard(OwnSortApi):
    @extend_schema(parameters=[KnownRevisionSerializer], responses=BoardStateSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Your piles and the places of your cards."""
        sort = self.get_object()
        known = self.parse(KnownRevisionSerializer).get("revision")
        return Response(board_state(sort.board, why_sort_is_locked(sort), known=known))

    @extend_schema(request=SortOperationSerializer, responses=BoardStateSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Applies all of an operation's steps, or none."""
        sort = self.get_object()
        actions.change_sort(actor=self.member, sort=sort, **self.parse(SortOperationSerializer))
        return Response(board_state(sort.board, why_sort_is_locked(sort)))


class SortSubmit(OwnSortApi):
    @extend_schema(request=KnownRevisionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Hands your sort in, which locks it."""
        sort = self.get_object()
        actions.submit_sort(actor=self.member, sort=sort, **self.parse(KnownRevisionSerializer))
        return self.show(sort)


class SortDecline(ProjectApi):
    write_role = Role.EXPERT

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Gives up sorting in this iteration, in order to see its results."""
        actions.decline_to_sort(actor=self.member, iteration=get_object_or_404(iterations(self.project), pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class SortProgress(ProjectApi):
    read_role = Role.EXPERT
    pagination_class = None

    @extend_schema(responses=SorterProgressSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """How far each sorter is."""
        return Response(progress(get_object_or_404(iterations(self.project), pk=pk)))


class SortsFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A long table or a kardSort file.")
    flat = serializers.BooleanField(default=False, help_text="A / in a pile's name does not nest it.")
    by_models = serializers.BooleanField(default=False, help_text="The sorters are models.")
    as_members = serializers.BooleanField(default=False, help_text="Sorters are the members of the same name.")
    preview = serializers.BooleanField(default=False, help_text="Reports what would happen, and stores nothing.")


class SortImportSerializer(AddedCountSerializer):
    warnings = serializers.ListField(child=serializers.CharField(), required=False)


class SortImport(ProjectApi):
    write_role = Role.EXPERT
    parser_classes = [MultiPartParser]

    @extend_schema(request=SortsFileSerializer, responses=SortImportSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Imports submitted sorts, and their cards if the deck is empty. `column_item` and the like name columns."""
        iteration = get_object_or_404(iterations(self.project), pk=pk)
        sent = self.parse(SortsFileSerializer)
        kind = Member.Kind.MODEL if sent["by_models"] else Member.Kind.PERSON
        done = import_file(
            actor=self.member,
            iteration=iteration,
            file=sent["file"],
            nested=not sent["flat"],
            kind=kind,
            mapping=chosen_columns(request.data, LONG_COLUMNS),
            as_members=sent["as_members"],
            preview=sent["preview"],
        )
        return Response({"added": len(done.sorts)} | ({"warnings": done.warnings} if done.warnings else {}))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Deletes the iteration's imported sorts."""
        delete_imported_sorts(actor=self.member, iteration=get_object_or_404(iterations(self.project), pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class NewModelSortSerializer(CapSerializer):
    model = serializers.CharField(max_length=200)


class ModelSort(ProjectApi):
    write_role = Role.OWNER
    serializer_class = JobSerializer

    @extend_schema(request=NewModelSortSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Has a model sort the cards, as a job. Its sort never counts in the people's figures."""
        iteration, data = get_object_or_404(iterations(self.project), pk=pk), self.parse(NewModelSortSerializer)
        job = start_model_sort(actor=self.member, iteration=iteration, model=data["model"], cap=cap_from(data))
        return self.show(job, status.HTTP_202_ACCEPTED)
