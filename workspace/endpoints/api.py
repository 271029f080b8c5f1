from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort.llm.endpoints import DEFAULT
from workspace.endpoints import actions
from workspace.endpoints.forms import cap_from
from workspace.endpoints.plans import MOST, configured_endpoints
from workspace.endpoints.probes import start_probe
from workspace.endpoints.queries import sendings
from workspace.jobs.api import JobSerializer
from workspace.models import Sending
from workspace.web.rest import ProjectApi


class CapSerializer(serializers.Serializer):
    max_calls = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MOST)
    max_tokens = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MOST)


class DestinationSerializer(serializers.Serializer):
    role = serializers.CharField()
    model = serializers.CharField()
    endpoint = serializers.CharField()
    address = serializers.CharField()
    is_local = serializers.BooleanField()


class PlanSerializer(serializers.Serializer):
    what = serializers.CharField()
    destinations = DestinationSerializer(many=True)
    internal_sources = serializers.ListField(child=serializers.CharField())
    calls = serializers.IntegerField(source="estimate.calls")
    tokens = serializers.IntegerField(source="estimate.tokens")
    note = serializers.CharField(allow_blank=True)


class EndpointSerializer(serializers.Serializer):
    name = serializers.CharField()
    address = serializers.CharField()
    is_local = serializers.BooleanField()
    models = serializers.ListField(child=serializers.CharField())
    concurrency = serializers.IntegerField()


class SendingSerializer(serializers.ModelSerializer):
    destinations = DestinationSerializer(many=True, read_only=True)
    calls = serializers.IntegerField(read_only=True)
    tokens = serializers.IntegerField(read_only=True)

    class Meta:
        model = Sending
        fields = ["id", "job", "what", "destinations", "max_calls", "max_tokens", "calls", "tokens", "settings_sent"]
        read_only_fields = fields


class EndpointList(ProjectApi):
    serializer_class = EndpointSerializer
    pagination_class = None

    @extend_schema(responses=EndpointSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The endpoints that the operator has configured."""
        return Response(EndpointSerializer(configured_endpoints().values(), many=True).data)


class SendingApi(ProjectApi):
    serializer_class = SendingSerializer

    def get_queryset(self) -> QuerySet[Sending]:
        return sendings(self.project)


class SendingList(SendingApi, ListAPIView):
    """The jobs that send text to a model, with their caps and what they have spent."""


class SendingResume(SendingApi):
    @extend_schema(request=CapSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Resumes a stopped job under a new cap, which counts what it has already spent."""
        sending = self.get_object()
        actions.resume_with_cap(actor=self.member, sending=sending, cap=cap_from(self.parse(CapSerializer)))
        return self.show(self.get_object())


class EndpointTestSerializer(serializers.Serializer):
    endpoint = serializers.CharField(max_length=100, default=DEFAULT)
    model = serializers.CharField(max_length=150)


class EndpointTest(ProjectApi):
    serializer_class = JobSerializer

    @extend_schema(request=EndpointTestSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Tests a model with a few small calls, as a job. Its result lists the `checks`."""
        return self.show(start_probe(actor=self.member, **self.parse(EndpointTestSerializer)), status.HTTP_202_ACCEPTED)
