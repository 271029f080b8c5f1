from dataclasses import replace

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.explore.annotations import Annotation, annotations_of, code_filter
from ingest.explore.census import census_of
from ingest.explore.file_history import FileHistorySerializer, FileQuerySerializer, file_history
from ingest.explore.filters import Filters, filtered_conversations
from ingest.explore.forms import MAX_NUMBER
from ingest.explore.funnel_counts import funnel
from ingest.explore.indexing import indexing_job
from ingest.models import Conversation, Turn
from smellsort.errors import RefusedError
from workspace.models import Role
from workspace.web.rest import ProjectApi


class ConversationFiltersSerializer(serializers.Serializer):
    query = serializers.CharField(required=False, allow_blank=True, max_length=300)
    source = serializers.IntegerField(required=False, min_value=0, max_value=MAX_NUMBER)
    model = serializers.CharField(required=False, allow_blank=True, max_length=200)
    language = serializers.CharField(required=False, allow_blank=True, max_length=200)
    programming_language = serializers.CharField(required=False, allow_blank=True, max_length=200)
    min_turns = serializers.IntegerField(required=False, min_value=1, max_value=MAX_NUMBER)
    max_turns = serializers.IntegerField(required=False, min_value=1, max_value=MAX_NUMBER)
    simulated = serializers.BooleanField(default=False, help_text="Simulated chats only.")
    tool = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="An agent or its tool.")
    file = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="Any part of a path.")
    has_edit = serializers.BooleanField(default=False)
    has_failure = serializers.BooleanField(default=False)
    has_rejection = serializers.BooleanField(default=False)
    where = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Metadata, as NAME=VALUE."
    )


class ConversationQuerySerializer(ConversationFiltersSerializer):
    code = serializers.CharField(default="", allow_blank=True, help_text="A key of the current taxonomy.")


class AnnotationSerializer(serializers.Serializer):
    turn = serializers.IntegerField()
    kind = serializers.CharField(help_text="label, note or finding.")
    code = serializers.CharField()
    title = serializers.CharField()
    origin = serializers.CharField()
    status = serializers.CharField()
    remarks = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Who wrote what."
    )
    quotes = serializers.SerializerMethodField()
    note_id = serializers.IntegerField(allow_null=True)

    def get_quotes(self, annotation: Annotation) -> list[str]:
        return [each.quote for each in annotation.evidence if each.quote]


class AnnotationsSerializer(serializers.Serializer):
    items = AnnotationSerializer(many=True)
    hidden = serializers.ListField(child=serializers.CharField())


class ConversationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Conversation
        fields = ["id", "key", "source", "model", "language", "started_at", "turn_count", "metadata", "replaced_by"]


class ConversationTurnSerializer(serializers.ModelSerializer):
    class Meta:
        model = Turn
        fields = ["number", "prompt", "reply", "steps"]


class WholeConversationSerializer(ConversationSerializer):
    turns = ConversationTurnSerializer(many=True)

    class Meta(ConversationSerializer.Meta):
        fields = [*ConversationSerializer.Meta.fields, "system", "turns"]


class FunnelStepSerializer(serializers.Serializer):
    key = serializers.CharField()
    label = serializers.CharField()
    count = serializers.IntegerField()
    is_loss = serializers.BooleanField()


class FacetsSerializer(serializers.Serializer):
    sources = serializers.DictField(child=serializers.IntegerField())
    models = serializers.DictField(child=serializers.IntegerField())
    languages = serializers.DictField(child=serializers.IntegerField())
    programming_languages = serializers.DictField(child=serializers.IntegerField())
    tools = serializers.DictField(child=serializers.IntegerField())
    metadata = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))
    share_indexed = serializers.FloatField()


class ExploreApi(ProjectApi):
    read_role = Role.EXPERT


@extend_schema(parameters=[ConversationQuerySerializer])
class ConversationList(ExploreApi, ListAPIView):
    """The conversations that pass the filters. A search is refused while the index is incomplete."""

    serializer_class = ConversationSerializer

    def get_queryset(self) -> QuerySet[Conversation]:
        query = self.parse(ConversationQuerySerializer)
        filters = replace(Filters.of(query), within=code_filter(self.member, query["code"]).conversations)
        if filters.needs_index and census_of(self.project).share_indexed < 1:
            raise RefusedError(f"Job {indexing_job(project=self.project).pk} is still building the search index.")
        found = filtered_conversations(self.project, filters).defer("system")
        if filters.query and not found.exists():
            return filtered_conversations(self.project, replace(filters, query="")).filter(key=filters.query)
        return found


class ConversationDetail(ExploreApi, RetrieveAPIView):
    """A conversation with its turns."""

    serializer_class = WholeConversationSerializer

    def get_queryset(self) -> QuerySet[Conversation]:
        return self.project.conversations.all()


class ConversationFiles(ExploreApi):
    serializer_class = FileHistorySerializer

    @extend_schema(parameters=[FileQuerySerializer])
    def get(self, request: Request, pk: int) -> Response:
        """The history of a file that the conversation edits."""
        turns = get_object_or_404(self.project.conversations, pk=pk).as_chat().turns
        return self.show(file_history(turns, **self.parse(FileQuerySerializer)))


class ConversationAnnotations(ExploreApi):
    serializer_class = AnnotationsSerializer

    def get(self, request: Request, pk: int) -> Response:
        """The labels, notes and findings on the conversation's turns that you may see."""
        return self.show(annotations_of(self.member, get_object_or_404(self.project.conversations, pk=pk)))


class Facets(ExploreApi):
    serializer_class = FacetsSerializer

    def get(self, request: Request) -> Response:
        """The values of each filter, with their conversations; for programming languages, their sessions."""
        census = census_of(self.project)
        tallies = {f"{field}s": census.tally(field) for field in ("source", "model", "language")}
        more = {"programming_languages": census.programming_languages, "share_indexed": census.share_indexed}
        return self.show({**tallies, **more, "tools": census.tools, "metadata": census.metadata})


class Funnel(ExploreApi):
    pagination_class = None

    @extend_schema(responses=FunnelStepSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every count from the records read to the sessions sampled."""
        return Response(FunnelStepSerializer(funnel(self.project), many=True).data)
