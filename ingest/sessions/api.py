from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.models import Conversation, Session, Split
from ingest.sessions import actions, queries
from workspace.endpoints.api import CapSerializer, PlanSerializer
from workspace.endpoints.forms import cap_from
from workspace.jobs.api import JobSerializer
from workspace.models import Role
from workspace.web.rest import ProjectApi

_QUEUE_LENGTH = 100


class CodingSessionSerializer(serializers.ModelSerializer):
    turns = serializers.ListField(child=serializers.IntegerField(), source="turn_numbers")
    programming_languages = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Session
        fields = ["id", "key", "conversation", "turns", "programming_languages"]


class SplitCountsSerializer(serializers.Serializer):
    conversations = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="New or extended conversations that await a split.")
    sessions = serializers.IntegerField()
    multi_turn = serializers.IntegerField()
    unsure = serializers.IntegerField()
    reviewed = serializers.IntegerField()


class SplitStartSerializer(serializers.Serializer):
    again = serializers.BooleanField(default=False, help_text="Also redo the local method's earlier work.")
    whole = serializers.BooleanField(default=False, help_text="Make each conversation one session, coding or not.")


class ModelSplitSerializer(serializers.Serializer):
    model = serializers.CharField(max_length=200)
    only_unsure = serializers.BooleanField(default=False)


class ModelSplitStartSerializer(ModelSplitSerializer, CapSerializer):
    pass


class QueuedSplitSerializer(serializers.ModelSerializer):
    class Meta:
        model = Split
        fields = ["conversation", "confidence"]


class ConversationSplitSerializer(serializers.Serializer):
    sessions = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(min_value=1)),
        help_text="The turn numbers of each coding session.",
    )
    revision = serializers.IntegerField(min_value=0, help_text="Send back the one that you read.")
    turn_count = serializers.IntegerField(min_value=0, help_text="Send back the one that you read.")
    method = serializers.CharField(read_only=True, allow_null=True)
    confidence = serializers.FloatField(read_only=True, allow_null=True)


def split_document(conversation: Conversation) -> dict[str, Any]:
    split = Split.objects.filter(conversation=conversation).values("revision", "method", "confidence").first()
    return {
        "sessions": queries.session_turns(conversation),
        "turn_count": conversation.turn_count,
        **(split or {"revision": 0, "method": None, "confidence": None}),
    }


class ExpertApi(ProjectApi):
    read_role = write_role = Role.EXPERT


class SessionList(ExpertApi, ListAPIView):
    """The coding sessions of the present split."""

    serializer_class = CodingSessionSerializer

    def get_queryset(self) -> QuerySet[Session]:
        return queries.current_sessions(self.project)


class ProjectSplit(ExpertApi):
    serializer_class = SplitCountsSerializer

    def get(self, request: Request) -> Response:
        """How far the split has come."""
        return self.show(queries.split_counts(self.project))

    @extend_schema(request=SplitStartSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Starts the local method."""
        job = actions.start_split(project=self.project, actor=self.member, **self.parse(SplitStartSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class ModelSplit(ProjectApi):
    serializer_class = PlanSerializer

    @extend_schema(parameters=[ModelSplitSerializer])
    def get(self, request: Request) -> Response:
        """What a split with this model would send, and where."""
        return self.show(actions.plan_model_split(project=self.project, **self.parse(ModelSplitSerializer)))

    @extend_schema(request=ModelSplitStartSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Starts a split that sends excerpts of the conversations to a model."""
        asked = self.parse(ModelSplitStartSerializer)
        scope = {"project": self.project, "model": asked["model"], "only_unsure": asked["only_unsure"]}
        plan = actions.plan_model_split(**scope)
        job = actions.start_model_split(actor=self.member, plan=plan, cap=cap_from(asked), **scope)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class SplitQueue(ExpertApi):
    serializer_class = QueuedSplitSerializer
    pagination_class = None

    @extend_schema(responses=QueuedSplitSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The next hundred conversations to review, least sure first."""
        return Response(QueuedSplitSerializer(queries.review_queue(self.project)[:_QUEUE_LENGTH], many=True).data)


class ConversationSplit(ExpertApi):
    serializer_class = ConversationSplitSerializer

    def get_queryset(self) -> QuerySet[Conversation]:
        return queries.readable_conversations(self.project)

    def get(self, request: Request, pk: int) -> Response:
        """One conversation's sessions."""
        return self.show(split_document(self.get_object()))

    def put(self, request: Request, pk: int) -> Response:
        """Confirms or corrects them. No later run changes the result."""
        conversation = self.get_object()
        actions.review_split(actor=self.member, conversation=conversation, **self.parse(ConversationSplitSerializer))
        return self.show(split_document(conversation))
