from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.audits.actions import SIZE, finish
from ingest.audits.api import AuditApi, AuditDetail
from ingest.audits.kinds import readable_items, unanswered
from ingest.models import AuditAnswer, AuditedSession, Auditor, SessionAudit
from ingest.session_audits import actions
from ingest.session_audits.queries import SESSION_AUDITS, own_finding
from ingest.session_audits.results import results_for
from smellsort.errors import RefusedError
from smellsort.ranges import SEED
from workspace.models import Role
from workspace.projects.queries import people
from workspace.web.ids import all_chosen, id_field
from workspace.web.rest import ProjectApi


class SessionAuditSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField(required=False, **SIZE.bounds)
    seed = serializers.IntegerField(required=False, **SEED.bounds)
    multi_turn_only = serializers.BooleanField(default=False)
    auditors = serializers.ListField(child=id_field(), write_only=True, allow_empty=False, help_text="Members' ids.")

    class Meta:
        model = SessionAudit
        fields = ["id", "name", "size", "seed", "multi_turn_only", "frame_size", "auditors"]
        read_only_fields = ["frame_size"]


class SessionAuditResultsSerializer(serializers.Serializer):
    checked = serializers.IntegerField()
    right = serializers.IntegerField()
    accuracy = serializers.DictField(source="accuracy.as_json")
    kappa = serializers.DictField(source="kappa.as_json")


class AuditedTurnSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    prompt = serializers.CharField()
    reply = serializers.CharField()


class AuditedSessionSerializer(serializers.Serializer):
    finding = serializers.ChoiceField(AuditAnswer.Finding.choices, allow_null=True)
    session = serializers.ListField(child=serializers.IntegerField(), read_only=True, help_text="Its turn numbers.")
    turns = AuditedTurnSerializer(many=True, read_only=True, help_text="The whole conversation.")


class AuditProgressSerializer(serializers.Serializer):
    unanswered = serializers.ListField(child=serializers.IntegerField(), help_text="Positions.")
    finished_at = serializers.DateTimeField(allow_null=True)


class AuditFinishSerializer(serializers.Serializer):
    early = serializers.BooleanField(default=False, help_text="Finish although some sessions have no answer.")


class SessionAuditApi(AuditApi):
    kind = SESSION_AUDITS
    serializer_class: type = SessionAuditSerializer


class SessionAuditDetail(SessionAuditApi, AuditDetail):
    """An audit of the split."""


class AuditList(SessionAuditApi, ListAPIView):
    """The audits of the split."""

    @extend_schema(responses={201: SessionAuditSerializer})
    def post(self, request: Request) -> Response:
        """Draws sessions for people to check."""
        asked = self.parse(SessionAuditSerializer)
        asked["auditors"] = all_chosen(people(self.project), asked["auditors"], "member")
        audit = actions.create_audit(project=self.project, actor=self.member, **asked)
        return self.show(self.get_queryset().get(pk=audit.pk), status.HTTP_201_CREATED)


class AuditResults(SessionAuditApi):
    serializer_class = SessionAuditResultsSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Accuracy and kappa. An auditor gets them once they have finished."""
        if not (results := results_for(self.member, self.get_object())):
            raise RefusedError("You see the results once you have finished your own part of this audit.")
        return self.show(results)


class AuditorApi(ProjectApi):
    read_role = write_role = Role.ANNOTATOR

    def auditor(self) -> Auditor:
        return SESSION_AUDITS.auditor_or_404(self.member, self.kwargs["pk"])


class AuditProgress(AuditorApi):
    serializer_class = AuditProgressSerializer

    def get(self, request: Request, pk: int) -> Response:
        """What you have left to check."""
        auditor = self.auditor()
        left = unanswered(auditor).values_list("position", flat=True)
        return self.show({"unanswered": list(left), "finished_at": auditor.finished_at})

    @extend_schema(request=AuditFinishSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Finishes your part, which locks your answers."""
        auditor = self.auditor()
        if not self.parse(AuditFinishSerializer)["early"] and (left := unanswered(auditor).count()):
            raise RefusedError(f"Check every session before you finish, or send `early`. Still to do: {left:,}.")
        finish(auditor=auditor)
        return self.get(request, pk)


class AuditItem(AuditorApi):
    serializer_class = AuditedSessionSerializer

    def get(self, request: Request, pk: int, position: int) -> Response:
        """A session within its conversation, and your answer."""
        return self.show(self._document(*self._find(position)))

    def put(self, request: Request, pk: int, position: int) -> Response:
        """Gives or changes your answer."""
        auditor, item = self._find(position)
        actions.answer(auditor=auditor, item=item, **self.parse(AuditedSessionSerializer))
        return self.show(self._document(auditor, item))

    def _find(self, position: int) -> tuple[Auditor, AuditedSession]:
        auditor = self.auditor()
        return auditor, get_object_or_404(readable_items(auditor.audit), position=position)

    def _document(self, auditor: Auditor, item: AuditedSession) -> dict[str, Any]:
        return {
            "finding": own_finding(auditor, item),
            "session": item.session.turn_numbers,
            "turns": item.session.conversation.turns.all(),
        }
