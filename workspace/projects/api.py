from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.models import Project, Role, User
from workspace.projects import actions
from workspace.web.rest import Api, ProjectApi


class ProjectSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    description = serializers.CharField(max_length=2000, allow_blank=True, default="")
    slug = serializers.CharField(read_only=True, help_text="Names the project in URLs.")
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Your role in it.")


def _projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.filter(members__user=user, members__is_active=True).annotate(role=F("members__role"))


class ProjectList(Api, ListAPIView):
    """The projects that you belong to."""

    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return _projects_of(self.request.user)

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Creates a project with you as its owner."""
        project = actions.create_project(user=request.user, **self.parse(ProjectSerializer))
        return self.show(self.get_queryset().get(pk=project.pk), status.HTTP_201_CREATED)


class ProjectDetail(ProjectApi):
    read_role = Role.ANNOTATOR
    serializer_class = ProjectSerializer

    def get(self, request: Request) -> Response:
        return self.show(_projects_of(request.user).get(pk=self.project.pk))

    def put(self, request: Request) -> Response:
        actions.update_project(actor=self.member, **self.parse(ProjectSerializer))
        return self.get(request)
