from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.jobs import actions
from workspace.jobs.queries import project_jobs
from workspace.models import Job, Role
from workspace.web.rest import ProjectApi


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "title", "state", "done", "total", "message", "result", "error", "created_at"]
        read_only_fields = fields


class JobApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return project_jobs(self.project)


class JobList(JobApi, ListAPIView):
    """The project's jobs."""


class JobDetail(JobApi, RetrieveAPIView):
    """A job's progress and, once it is done, its result."""


class JobCancel(JobApi):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Stops a job after its present batch."""
        actions.cancel_job(actor=self.member, job=self.get_object())
        return self.show(self.get_object())


class JobResume(JobApi):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Takes a failed or cancelled job up from its checkpoint, or retries the unscored work of a finished one."""
        actions.resume_job(actor=self.member, job=self.get_object())
        return self.show(self.get_object())
