from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.models import Role
from workspace.web.rest import ProjectApi


class ComparisonQuerySerializer(serializers.Serializer):
    runs = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**53), min_length=1, max_length=50
    )
    round = serializers.IntegerField(
        required=False, min_value=1, max_value=2**53, help_text="Count smells by this round, and not by `rules`."
    )


class SimulationComparison(ProjectApi):
    read_role = Role.EXPERT

    @extend_schema(parameters=[ComparisonQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Runs on the same tasks side by side, with paired differences and smell rates."""
        from simulation.comparison.report import comparison

        asked = self.parse(ComparisonQuerySerializer)
        return Response(comparison(self.member, asked["runs"], asked.get("round")).as_json())
