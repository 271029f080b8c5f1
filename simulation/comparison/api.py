from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from simulation.comparison.report import comparison
from workspace.models import Role
from workspace.web.ids import id_field
from workspace.web.rest import ProjectApi


class ComparisonQuerySerializer(serializers.Serializer):
    runs = serializers.ListField(child=id_field(), min_length=1, max_length=50)
    counted_by = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=500,
        help_text="Who counts the smells: a key of the answer's `counters`.",
    )


class SimulationComparison(ProjectApi):
    read_role = Role.EXPERT

    @extend_schema(parameters=[ComparisonQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Runs on the same tasks side by side, with paired differences and smell rates."""
        asked = self.parse(ComparisonQuerySerializer)
        return Response(comparison(self.member, asked["runs"], asked["counted_by"]).as_json())
