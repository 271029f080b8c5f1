from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from smellsort_site.deletion.actions import delete_project, project_contents
from workspace.web.rest import ProjectApi


class ProjectContentsSerializer(serializers.Serializer):
    counts = serializers.DictField(child=serializers.IntegerField())


class ProjectDeletionSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100, help_text="The project's name, as confirmation.")


class ProjectDeletion(ProjectApi):
    serializer_class = ProjectContentsSerializer

    def get(self, request: Request) -> Response:
        """What deleting the project would remove."""
        return self.show({"counts": project_contents(self.project)})

    @extend_schema(request=ProjectDeletionSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Deletes the project and all that is in it, for good."""
        delete_project(actor=self.member, **self.parse(ProjectDeletionSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)
