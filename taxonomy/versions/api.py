from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy.models import Card, TaxonomyVersion
from taxonomy.versions import actions, edits
from taxonomy.versions import serializers as shapes
from taxonomy.versions.access import version_download, version_or_404
from taxonomy.versions.queries import cards_behind, changes_between, codebook_of, version_compared, visible_versions
from workspace.models import Role
from workspace.web.rest import ProjectApi


class VersionApi(ProjectApi):
    read_role = Role.ANNOTATOR
    write_role = Role.EXPERT
    serializer_class = shapes.TaxonomySerializer

    def version(self) -> TaxonomyVersion:
        return version_or_404(self.member, self.kwargs["pk"], self.kwargs.get("key"))


class VersionList(VersionApi, ListAPIView):
    """The published versions and, for experts, the drafts."""

    serializer_class = shapes.TaxonomySummarySerializer

    def get_queryset(self) -> QuerySet[TaxonomyVersion]:
        return visible_versions(self.member)

    @extend_schema(request=shapes.NewDraftSerializer, responses={201: shapes.TaxonomySummarySerializer})
    def post(self, request: Request) -> Response:
        """Begins a draft."""
        draft = actions.start_draft(actor=self.member, **self.parse(shapes.NewDraftSerializer))
        return self.show(draft, status.HTTP_201_CREATED)


class VersionImport(VersionApi):
    parser_classes = [MultiPartParser]

    @extend_schema(request=shapes.CodebookUploadSerializer, responses={201: shapes.TaxonomySerializer})
    def post(self, request: Request) -> Response:
        """Makes a draft of a CSV, XLSX, JSON or REFI-QDA codebook."""
        file = self.parse(shapes.CodebookUploadSerializer)["file"]
        draft = actions.import_draft(actor=self.member, file=file, file_name=file.name)
        return self.show(draft, status.HTTP_201_CREATED)


class VersionDetail(VersionApi):
    def get(self, request: Request, pk: int) -> Response:
        """A version with its codes."""
        return self.show(self.version())

    @extend_schema(request=shapes.DraftDescriptionSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Changes a draft's name or general rules."""
        version = self.version()
        fields = {"name": version.name, "guidance": version.guidance} | self.parse(shapes.DraftDescriptionSerializer)
        edits.describe_draft(actor=self.member, version=version, **fields)
        return self.show(version)

    def delete(self, request: Request, pk: int) -> Response:
        """Discards a draft."""
        actions.discard_draft(actor=self.member, version=self.version())
        return Response(status=status.HTTP_204_NO_CONTENT)


class VersionPublish(VersionApi):
    @extend_schema(request=shapes.PublishTaxonomySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Freezes a draft as the next version."""
        version = self.version()
        return self.show(
            actions.publish(actor=self.member, version=version, **self.parse(shapes.PublishTaxonomySerializer))
        )


class VersionChanges(VersionApi):
    pagination_class = None

    @extend_schema(parameters=[shapes.ComparisonQuerySerializer], responses=shapes.TaxonomyChangeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """How a version differs from an earlier one."""
        version = self.version()
        old = version_compared(version, str(self.parse(shapes.ComparisonQuerySerializer).get("since", "")))
        return Response(shapes.TaxonomyChangeSerializer(changes_between(old, version), many=True).data)


class VersionFile(VersionApi):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file_format: str) -> HttpResponseBase:
        """The codebook as `csv`, `json`, `qdc` or printable `html`, or its tree as `svg` or `pdf`."""
        return version_download(self.version(), file_format)


class CodeApi(VersionApi):
    serializer_class = shapes.TaxonomyCodeSerializer

    def show_code(self, key: str, status: int = status.HTTP_200_OK) -> Response:
        return self.show(codebook_of(version_or_404(self.member, self.kwargs["pk"]))[key], status)


class CodeCreate(CodeApi):
    @extend_schema(request=shapes.NewCodeSerializer, responses={201: shapes.TaxonomyCodeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Adds a code to a draft."""
        key = edits.add_code(actor=self.member, version=self.version(), **self.parse(shapes.NewCodeSerializer))
        return self.show_code(key, status.HTTP_201_CREATED)


class CodeDetail(CodeApi):
    def get(self, request: Request, pk: int, key: str) -> Response:
        """One code."""
        return self.show(codebook_of(self.version())[key])

    def patch(self, request: Request, pk: int, key: str) -> Response:
        """Renames, moves or redefines a code of a draft."""
        version = self.version()
        fields = self.parse(shapes.TaxonomyCodeSerializer, partial=True)
        edits.edit_code(actor=self.member, version=version, key=key, **fields)
        return self.show_code(key)

    def delete(self, request: Request, pk: int, key: str) -> Response:
        """Removes a code from a draft. What was under it moves up."""
        edits.remove_code(actor=self.member, version=self.version(), key=key)
        return Response(status=status.HTTP_204_NO_CONTENT)


class CodeMerge(CodeApi):
    @extend_schema(request=shapes.CodeMergeSerializer)
    def post(self, request: Request, pk: int, key: str) -> Response:
        """Merges a code into another, and gives that one."""
        version = self.version()
        into = self.parse(shapes.CodeMergeSerializer)["into"]
        edits.merge_code(actor=self.member, version=version, key=key, into=into)
        return self.show_code(into)


class CodeSplit(CodeApi):
    @extend_schema(request=shapes.CodeSplitSerializer)
    def post(self, request: Request, pk: int, key: str) -> Response:
        """Turns a code into a category over new codes."""
        edits.split_code(actor=self.member, version=self.version(), key=key, **self.parse(shapes.CodeSplitSerializer))
        return self.show_code(key)


class CodeShift(CodeApi):
    @extend_schema(request=shapes.CodeShiftSerializer)
    def post(self, request: Request, pk: int, key: str) -> Response:
        """Moves a code among its siblings."""
        edits.shift_code(actor=self.member, version=self.version(), key=key, **self.parse(shapes.CodeShiftSerializer))
        return self.show_code(key)


class ExampleCreate(CodeApi):
    @extend_schema(request=shapes.CodeExampleSerializer, responses={201: shapes.TaxonomyCodeSerializer})
    def post(self, request: Request, pk: int, key: str) -> Response:
        """Adds an example, which may name a turn, to a code of a draft."""
        version = self.version()
        example = edits.written_example(actor=self.member, **self.parse(shapes.CodeExampleSerializer))
        edits.add_example(actor=self.member, version=version, key=key, example=example)
        return self.show_code(key, status.HTTP_201_CREATED)


class ExampleDetail(CodeApi):
    def delete(self, request: Request, pk: int, key: str, example: str) -> Response:
        """Removes the example with that stamp."""
        edits.remove_example(actor=self.member, version=self.version(), key=key, example_stamp=example)
        return Response(status=status.HTTP_204_NO_CONTENT)


class CodeCards(VersionApi, ListAPIView):
    """The cards that were sorted into a code or into one under it."""

    read_role = Role.EXPERT
    serializer_class = shapes.CodeCardSerializer

    def get_queryset(self) -> QuerySet[Card]:
        return cards_behind(self.version(), self.kwargs["key"])
