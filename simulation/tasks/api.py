from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from simulation.models import TaskFile
from simulation.tasks import actions
from simulation.tasks.queries import task_files
from simulation.tasks.reading import read_uploaded_tasks
from workspace.models import Role
from workspace.web.rest import ProjectApi


class TaskFileSerializer(serializers.ModelSerializer):
    task_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = TaskFile
        fields = ["id", "name", "task_count", "is_starter", "not_coding", "skipped", "created_at"]
        read_only_fields = fields


class TaskUploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class TaskFileApi(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = TaskFileSerializer

    def get_queryset(self) -> QuerySet[TaskFile]:
        return task_files(self.project)


class TaskFileList(TaskFileApi, ListAPIView):
    """The project's sets of tasks."""

    parser_classes = [MultiPartParser]

    @extend_schema(request=TaskUploadSerializer, responses={201: TaskFileSerializer})
    def post(self, request: Request) -> Response:
        """Reads a WildBench, HumanEval or Smellsort task file."""
        upload = self.parse(TaskUploadSerializer)["file"]
        found = read_uploaded_tasks(upload.file, upload.name)
        file = actions.store_tasks(project=self.project, actor=self.member, found=found)
        return self.show(self.get_queryset().get(pk=file.pk), status.HTTP_201_CREATED)


class TaskFileDetail(TaskFileApi, RetrieveAPIView):
    """A set of tasks, with what was skipped in reading it."""

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a set that no run rests on."""
        actions.delete_tasks(actor=self.member, file=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
