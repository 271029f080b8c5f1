from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.explore.api import ConversationFiltersSerializer
from ingest.explore.filters import Filters
from ingest.explore.forms import MAX_NUMBER
from ingest.models import Sample, SampledSession
from ingest.samples import actions
from ingest.samples.frames import STRATA
from ingest.samples.listed import narrowed
from ingest.samples.queries import samples
from smellsort.ranges import SEED
from workspace.models import Role
from workspace.names import named
from workspace.web.ids import chosen
from workspace.web.rest import ProjectApi


class SampleSerializer(serializers.ModelSerializer):
    class Meta:
        model = Sample
        fields = [
            *("id", "name", "seed", "size", "frame_size", "frame", "filters", "formula", "stratify_by", "strata"),
            *("is_random", "created_at"),
        ]
        read_only_fields = fields


class DrawnSampleSerializer(SampleSerializer):
    skipped = serializers.ListField(child=serializers.CharField(), help_text="Why listed ids gave no session.")

    class Meta(SampleSerializer.Meta):
        fields = [*SampleSerializer.Meta.fields, "skipped"]


class SampleDrawSerializer(ConversationFiltersSerializer):
    name = serializers.CharField(max_length=100)
    size = serializers.IntegerField(required=False, min_value=1, max_value=MAX_NUMBER)
    seed = serializers.IntegerField(default=1, **SEED.bounds)
    confidence = serializers.FloatField(default=0.95, min_value=0.5, max_value=0.9999)
    margin = serializers.FloatField(default=0.05, min_value=0.001, max_value=0.5)
    min_turns = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_NUMBER, help_text="2, or with `ids` 1."
    )
    ids = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The sessions of these conversations: not random."
    )
    stratify_by = serializers.CharField(required=False, help_text=f"{', '.join(STRATA)} or metadata:NAME.")
    equal_strata = serializers.BooleanField(default=False)
    leave_out = serializers.ListField(
        child=serializers.CharField(max_length=100), default=list, max_length=100, help_text="Names of earlier samples."
    )


class SampledSessionSerializer(serializers.ModelSerializer):
    key = serializers.CharField(source="session.key")

    class Meta:
        model = SampledSession
        fields = ["position", "session", "key", "stratum", "inclusion_probability"]


class SampleApi(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = SampleSerializer

    def get_queryset(self) -> QuerySet[Sample]:
        return samples(self.project)


class SampleList(SampleApi, ListAPIView):
    """The project's samples."""

    write_role = Role.EXPERT

    @extend_schema(request=SampleDrawSerializer, responses={201: DrawnSampleSerializer})
    def post(self, request: Request) -> Response:
        """Draws a sample. Without a size, Cochran's formula gives it."""
        given = self.parse(SampleDrawSerializer)
        chosen(self.project.sources, given.get("source"), "source")
        filters, skipped = narrowed(self.project, Filters.of(given), given.pop("ids", None))
        given = {key: value for key, value in given.items() if not hasattr(filters, key)}
        given["leave_out"] = [named(self.project.samples, name, "sample") for name in given["leave_out"]]
        sample = actions.draw_sample(project=self.project, actor=self.member, filters=filters, **given)
        return Response({**SampleSerializer(sample).data, "skipped": skipped}, status.HTTP_201_CREATED)


class SampleDetail(SampleApi, RetrieveAPIView):
    """A sample, with its frame and formula."""

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a sample that no round uses."""
        actions.delete_sample(actor=self.member, sample=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class SampleSessions(ProjectApi, ListAPIView):
    """A sample's sessions, in the order drawn."""

    read_role = Role.EXPERT
    serializer_class = SampledSessionSerializer

    def get_queryset(self) -> QuerySet[SampledSession]:
        return get_object_or_404(samples(self.project), pk=self.kwargs["pk"]).draws.select_related("session")
