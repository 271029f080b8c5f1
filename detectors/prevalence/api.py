from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.labels.listing import ListedTurnPageSerializer, page_of_turns
from detectors.prevalence.cells import turns_behind
from detectors.prevalence.files import FORMATS, table_file
from detectors.prevalence.queries import countable_rounds
from detectors.prevalence.table import Question, Table, prevalence_table
from detectors.prevalence.units import GROUPINGS
from detectors.runs.queries import finished_runs
from workspace.models import Role
from workspace.web.downloads import download
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class PrevalenceQuestionSerializer(serializers.Serializer):
    round = id_field(required=False, help_text="Its labels alone or, with a run, the correction.")
    run = id_field(required=False)
    by = serializers.CharField(default="model", help_text=f"{', '.join(GROUPINGS)} or metadata:NAME.")
    unit = serializers.ChoiceField(["turn", "session"], default="turn")
    reference = serializers.CharField(default="", help_text="The group that differences are from; else the rest.")
    file = serializers.ChoiceField(FORMATS, required=False, help_text="A file in place of JSON.")


class PrevalenceCellSerializer(PrevalenceQuestionSerializer):
    file = reference = None
    code = serializers.CharField()
    group = serializers.CharField(default="", allow_blank=True, help_text="By default all groups.")
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class TableApi(ProjectApi):
    read_role = Role.EXPERT

    def table(self, data: dict[str, Any]) -> Table:
        data["round"] = chosen(countable_rounds(self.member), data.get("round"), "labelling round")
        data["run"] = chosen(finished_runs(self.member), data.get("run"), "finished run")
        return prevalence_table(Question(**data), self.member)


class PrevalenceCell(TableApi):
    serializer_class = ListedTurnPageSerializer

    @extend_schema(parameters=[PrevalenceCellSerializer])
    def get(self, request: Request) -> Response:
        """The turns behind one cell."""
        data = self.parse(PrevalenceCellSerializer)
        code, group, page = (data.pop(name) for name in ("code", "group", "page"))
        return self.show(page_of_turns(turns_behind(self.table(data), self.member, code, group), page))


class PrevalenceApi(TableApi):
    @extend_schema(
        parameters=[PrevalenceQuestionSerializer],
        responses={(200, "application/json"): OpenApiTypes.OBJECT, (200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """The prevalence of each smell, overall and by group, with intervals."""
        data = self.parse(PrevalenceQuestionSerializer)
        file_format = data.pop("file", None)
        table = self.table(data)
        if file_format:
            return download(table_file(table, file_format), f"prevalence.{file_format}")
        return Response(table.as_json())
