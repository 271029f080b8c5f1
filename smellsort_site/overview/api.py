from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort_site.overview.chain import chain
from smellsort_site.overview.work import waiting_work
from workspace.models import Role
from workspace.web.rest import ProjectApi


class StageSerializer(serializers.Serializer):
    key = serializers.CharField(source="link.key")
    state = serializers.CharField(help_text="`waiting`, `begun` or `done`.")
    summary = serializers.CharField()
    is_next = serializers.BooleanField()


class WorkSerializer(serializers.Serializer):
    kind = serializers.CharField()
    title = serializers.CharField()
    url = serializers.CharField()
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    unit = serializers.CharField()


class Overview(ProjectApi):
    read_role = Role.EXPERT
    pagination_class = None

    @extend_schema(responses=StageSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Where the project stands on each link of the chain."""
        return Response(StageSerializer(chain(self.member), many=True).data)


class MyWork(ProjectApi):
    read_role = Role.ANNOTATOR
    pagination_class = None

    @extend_schema(responses=WorkSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What is waiting for you, the most recently touched first."""
        return Response(WorkSerializer(waiting_work(self.member), many=True).data)
