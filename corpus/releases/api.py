from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.models import Round
from corpus.contents.options import Options, RepeatRule
from corpus.models import Release, ReleaseArchive
from corpus.releases import actions
from corpus.releases.downloads import archive_download, report_download
from corpus.releases.queries import visible_releases
from smellsort.ranges import SEED
from workspace.jobs.api import JobSerializer
from workspace.models import Role
from workspace.web.ids import all_chosen, id_field
from workspace.web.rest import ProjectApi


class ReleaseArchiveSerializer(serializers.ModelSerializer):
    class Meta:
        model = ReleaseArchive
        fields = ["edition", "size", "sha256"]


class ReleaseSerializer(serializers.ModelSerializer):
    date = serializers.DateField(source="manifest.date")
    options = serializers.JSONField(source="manifest.options")
    counts = serializers.JSONField(source="manifest.counts")
    archives = ReleaseArchiveSerializer(many=True)

    class Meta:
        model = Release
        fields = ["id", "name", "digest", "date", "version", "rounds", "options", "counts", "withdrawn_at", "archives"]


class NewReleaseSerializer(serializers.Serializer):
    rounds = serializers.ListField(child=id_field(), max_length=500)
    name = serializers.CharField(required=False, allow_blank=True)
    repeats = serializers.ChoiceField(RepeatRule.choices, required=False)
    shares = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Percent for train, validation and test."
    )
    seed = serializers.IntegerField(required=False, **SEED.bounds)
    unmasked = serializers.BooleanField(required=False)
    restricted_text = serializers.BooleanField(required=False)
    creator = serializers.CharField(required=False, allow_blank=True)
    licence = serializers.CharField(required=False, allow_blank=True)
    url = serializers.CharField(required=False, allow_blank=True)
    date = serializers.CharField(required=False, allow_blank=True)


class ReleaseApi(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        return visible_releases(self.member).prefetch_related("archives", "rounds")

    def wanted(self) -> tuple[list[Round], str, Options]:
        fields: dict[str, Any] = self.parse(NewReleaseSerializer)
        rounds = all_chosen(self.project.rounds, fields.pop("rounds"), "round")
        name = fields.pop("name", "")
        return rounds, name, Options(**fields)


class ReleaseList(ReleaseApi, ListAPIView):
    """The frozen releases."""

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Starts the job that freezes a release and packs both editions. Its result has the release's id."""
        rounds, name, options = self.wanted()
        job = actions.start_release(project=self.project, actor=self.member, rounds=rounds, name=name, options=options)
        return Response(JobSerializer(job).data, status=status.HTTP_202_ACCEPTED)


class ReleasePreview(ReleaseApi):
    @extend_schema(request=NewReleaseSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """The counts that such a release would have, with each code's positives in each split."""
        rounds, _, options = self.wanted()
        return Response(actions.preview_release(actor=self.member, rounds=rounds, options=options))


class ReleaseDetail(ReleaseApi, RetrieveAPIView):
    """A release, and the editions that are ready to download."""


class ReleasePack(ReleaseApi):
    write_role = Role.EXPERT

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Starts the job that writes any edition which is not ready to download."""
        job = actions.start_archiving(actor=self.member, release=self.get_object())
        return Response(JobSerializer(job).data, status=status.HTTP_202_ACCEPTED)


class ReleaseDownload(ReleaseApi):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, edition: str) -> HttpResponseBase:
        """The `internal` or the `public` edition."""
        return archive_download(self.get_object(), edition)


class ReleaseReport(ReleaseApi):
    @extend_schema(responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The internal edition's methods report."""
        return report_download(self.get_object())
