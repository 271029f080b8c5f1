from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.labels.blindness import labelling_rounds, require_sight
from annotator.labels.listing import ListedTurnPageSerializer, page_of_turns
from detectors.crosstab.axes import AXES_HELP, CODE, NEXT_CODE
from detectors.crosstab.files import FORMATS, crosstab_file
from detectors.crosstab.table import SHARES, UNITS, Crosstab
from workspace.models import Member, Role
from workspace.web.downloads import download
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class CrosstabSerializer(serializers.Serializer):
    round = id_field()
    rows = serializers.CharField(default=CODE, help_text=AXES_HELP)
    columns = serializers.CharField(default=NEXT_CODE, help_text=AXES_HELP)
    unit = serializers.ChoiceField(UNITS, default="turn")
    share = serializers.ChoiceField(SHARES, default="", help_text="Whose total a share is of.")
    with_none = serializers.BooleanField(default=False, help_text="Add a line for turns that have no code.")


class CrosstabFileSerializer(CrosstabSerializer):
    file = serializers.ChoiceField(FORMATS, default="", help_text="A file in place of JSON.")


class CrosstabCellSerializer(CrosstabSerializer):
    row = serializers.CharField()
    column = serializers.CharField()
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


def crosstab_for(member: Member, query: dict[str, Any]) -> Crosstab:
    round = chosen(labelling_rounds(member.project), query["round"], "labelling round")
    require_sight(member, round)
    return Crosstab(round, member, **{name: query[name] for name in ("rows", "columns", "unit", "share", "with_none")})


def crosstab_download(table: Crosstab, file_format: str) -> HttpResponseBase:
    return download(crosstab_file(table, file_format), f"{table.row_axis.key}-by-{table.column_axis.key}.{file_format}")


class CrosstabApi(ProjectApi):
    read_role = Role.EXPERT

    @extend_schema(
        parameters=[CrosstabFileSerializer],
        responses={(200, "application/json"): OpenApiTypes.OBJECT, (200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """A round's settled turns by two things at once, as `smellsort crosstab` prints them."""
        query = self.parse(CrosstabFileSerializer)
        table = crosstab_for(self.member, query)
        return crosstab_download(table, query["file"]) if query["file"] else Response(table.as_json())


class CrosstabCell(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = ListedTurnPageSerializer

    @extend_schema(parameters=[CrosstabCellSerializer])
    def get(self, request: Request) -> Response:
        """The turns behind one cell."""
        query = self.parse(CrosstabCellSerializer)
        turns = crosstab_for(self.member, query).turns(query["row"], query["column"])
        return self.show(page_of_turns(turns, query["page"]))
