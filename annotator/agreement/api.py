from django.core.paginator import Paginator
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.adjudication.serializers import TurnPageSerializer
from annotator.agreement.files import FILE_NAMES, agreement_file
from annotator.agreement.queries import agreement_of
from annotator.agreement.serializers import (
    AgreementQuerySerializer,
    LabelTablesSerializer,
    PairQuerySerializer,
    SliceQuerySerializer,
)
from annotator.agreement.slices import Slice
from smellsort.agreement import agreement
from workspace.models import Role
from workspace.web.downloads import download
from workspace.web.rest import ProjectApi


class AgreementApi(ProjectApi):
    read_role = write_role = Role.EXPERT


class RoundsReport(AgreementApi):
    @extend_schema(parameters=[AgreementQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The agreement of one round, or of several pooled and as a trend, as `smellsort agreement` prints it."""
        query = self.parse(AgreementQuerySerializer)
        return Response(agreement_of(self.member, query["round"], query["basis"]).as_json())


class TurnsBehind(AgreementApi):
    serializer_class = TurnPageSerializer

    @extend_schema(parameters=[SliceQuerySerializer])
    def get(self, request: Request) -> Response:
        """The turns behind a figure, 100 to a page."""
        query = self.parse(SliceQuerySerializer)
        figures = agreement_of(self.member, query["round"], query["basis"])
        part = Slice(figures, query["code"], query["rater"], query["instead"], query["later_turns"])
        page = Paginator(part.turns[query["outcome"]], 100).get_page(query["page"])
        page.object_list = [turn.state for turn in page]
        return self.show(page)


class ReportFile(AgreementApi):
    @extend_schema(
        parameters=[PairQuerySerializer, OpenApiParameter("name", str, "path", enum=FILE_NAMES)],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """A plot or a table, for a paper."""
        query = self.parse(PairQuerySerializer)
        figures = agreement_of(self.member, query["round"], query["basis"])
        return download(agreement_file(figures, name, raters=query["rater"]), f"agreement-{name}")


class TablesReport(AgreementApi):
    parser_classes = [MultiPartParser]

    @extend_schema(request=LabelTablesSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """The agreement of uploaded tables of labels. Nothing is stored."""
        options = self.parse(LabelTablesSerializer)
        return Response(agreement(options.pop("files"), **options).as_json())
