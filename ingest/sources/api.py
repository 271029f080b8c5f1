from dataclasses import asdict

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.models import SkippedInput, Source, SourceFile
from ingest.sources import actions
from ingest.sources.preview import preview
from ingest.sources.queries import skips_of, sources
from smellsort.readers import FORMATS
from smellsort.readers.formats.openai import as_record
from workspace.jobs.api import JobSerializer
from workspace.models import Role
from workspace.web.rest import ProjectApi


class SourceFileSerializer(serializers.ModelSerializer):
    class Meta:
        model = SourceFile
        fields = ["name", "size", "sha256"]


class SourceSerializer(serializers.ModelSerializer):
    files = SourceFileSerializer(many=True, read_only=True)

    class Meta:
        model = Source
        fields = [
            *("id", "name", "format", "sha256", "licence", "sharing", "is_simulated", "files", "job"),
            *("imported", "extended", "duplicates", "skipped", "renamed", "left_out", "metadata_names"),
            *("created_at", "imported_at", "withdrawn_at"),
        ]
        read_only_fields = fields


class SourceUploadSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class SourceLicenceSerializer(serializers.Serializer):
    licence = serializers.CharField(max_length=200, allow_blank=True)
    sharing = serializers.ChoiceField(Source.Sharing.choices)


class ReadingOptionsSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS), required=False)
    columns = serializers.DictField(child=serializers.CharField(max_length=500, allow_blank=True), required=False)
    licence = serializers.CharField(max_length=200, allow_blank=True, required=False)
    keep = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Columns or keys to keep as metadata."
    )


class SkippedInputSerializer(serializers.ModelSerializer):
    class Meta:
        model = SkippedInput
        fields = ["file", "where", "reason"]


class SourcePreviewSerializer(serializers.Serializer):
    conversations = serializers.ListField(child=serializers.DictField())
    skipped = SkippedInputSerializer(many=True)
    formats = serializers.ListField(child=serializers.CharField())
    headers = serializers.ListField(child=serializers.CharField())
    columns = serializers.DictField(child=serializers.CharField())
    licence = serializers.CharField()
    sharing = serializers.CharField()
    keepable = serializers.DictField(child=serializers.CharField(), help_text="What `keep` may name, with examples.")


class SourceApi(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = SourceSerializer

    def get_queryset(self) -> QuerySet[Source]:
        return sources(self.project).prefetch_related("files")


class SourceList(SourceApi, ListAPIView):
    """The project's sources."""

    parser_classes = [MultiPartParser]

    @extend_schema(request=SourceUploadSerializer, responses={201: SourceSerializer})
    def post(self, request: Request) -> Response:
        """Uploads files as a new source. Its `import/` route then reads them."""
        source = actions.upload_source(actor=self.member, uploads=self.parse(SourceUploadSerializer)["files"])
        return self.show(source, status.HTTP_201_CREATED)


class SourceDetail(SourceApi, RetrieveAPIView):
    """A source, with its import's counts."""

    @extend_schema(request=SourceLicenceSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Sets its licence and whether its text may be passed on."""
        source = self.get_object()
        actions.set_licence(actor=self.member, source=source, **self.parse(SourceLicenceSerializer))
        return self.show(source)

    @extend_schema(responses={202: JobSerializer, 204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Deletes an unused source: at once if it is empty, and otherwise by a job."""
        if job := actions.delete_source(actor=self.member, source=self.get_object()):
            return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SourcePreview(SourceApi):
    @extend_schema(request=ReadingOptionsSerializer, responses=SourcePreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The first conversations of an upload, as these options would read them."""
        source = self.get_object()
        actions.set_options(source=source, options=actions.reading_options(**self.parse(ReadingOptionsSerializer)))
        shown = preview(source)
        return Response({**asdict(shown), "conversations": list(map(as_record, shown.conversations))})


class SourceImport(SourceApi):
    @extend_schema(request=ReadingOptionsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Starts the import of an upload."""
        source, options = self.get_object(), actions.reading_options(**self.parse(ReadingOptionsSerializer))
        job = actions.start_import(actor=self.member, source=source, options=options)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class SourceSkips(ProjectApi, ListAPIView):
    """What the import skipped, and why."""

    read_role = Role.EXPERT
    serializer_class = SkippedInputSerializer

    def get_queryset(self) -> QuerySet[SkippedInput]:
        return skips_of(get_object_or_404(sources(self.project), pk=self.kwargs["pk"]))
