from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.audits import actions
from ingest.audits.kinds import AuditKind
from workspace.models import Role
from workspace.web.rest import ProjectApi


class AuditDeletionSerializer(serializers.Serializer):
    answers = serializers.IntegerField(default=0, help_text="How many answers may be deleted with it. Owners only.")


class AuditApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    kind: AuditKind

    def get_queryset(self) -> QuerySet[Any]:
        return self.kind.of(self.project)


class AuditDetail(AuditApi, RetrieveAPIView):
    @extend_schema(parameters=[AuditDeletionSerializer])
    def delete(self, request: Request, pk: int) -> Response:
        """Deletes the audit. If it holds answers, the refusal says how many, and `answers` confirms them."""
        asked = self.parse(AuditDeletionSerializer)
        actions.delete_audit(kind=self.kind, actor=self.member, audit=self.get_object(), **asked)
        return Response(status=status.HTTP_204_NO_CONTENT)
