from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.audits.actions import SIZE, finish
from ingest.audits.api import AuditApi, AuditDetail
from ingest.audits.kinds import readable_items
from simulation.audits import actions, queries
from simulation.audits.queries import JUDGE_AUDITS
from simulation.audits.results import results
from simulation.models import JudgeAudit
from smellsort.ranges import SEED
from workspace.models import Role
from workspace.projects.queries import people
from workspace.web.ids import all_chosen, id_field
from workspace.web.rest import ProjectApi


class NewJudgeAuditSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    runs = serializers.ListField(child=id_field(), max_length=200)
    auditors = serializers.ListField(child=id_field(), max_length=200)
    size = serializers.IntegerField(default=50, **SIZE.bounds)
    seed = serializers.IntegerField(default=1, **SEED.bounds)


class JudgeAuditSerializer(serializers.ModelSerializer):
    size = serializers.IntegerField(read_only=True)

    class Meta:
        model = JudgeAudit
        fields = ["id", "name", "size", "frame_size", "seed", "created_at"]
        read_only_fields = fields


class VerdictAnswerSerializer(serializers.Serializer):
    met = serializers.ListField(child=serializers.BooleanField(), max_length=1000)
    is_acceptable = serializers.BooleanField()


class VerdictToAuditSerializer(serializers.Serializer):
    turns = serializers.ListField(child=serializers.DictField())
    checklist = serializers.ListField(child=serializers.CharField())
    answer = VerdictAnswerSerializer(allow_null=True)


class JudgeAuditApi(AuditApi):
    kind = JUDGE_AUDITS
    serializer_class = JudgeAuditSerializer


class JudgeAuditList(JudgeAuditApi, ListAPIView):
    """The project's audits of the judge."""

    @extend_schema(request=NewJudgeAuditSerializer, responses={201: JudgeAuditSerializer})
    def post(self, request: Request) -> Response:
        """Draws verdicts from runs on the feedback track, for members to check."""
        asked = self.parse(NewJudgeAuditSerializer)
        asked["runs"] = all_chosen(queries.judged_runs(self.project), asked["runs"], "run with a judge")
        asked["auditors"] = all_chosen(people(self.project), asked["auditors"], "member")
        audit = actions.create_audit(actor=self.member, **asked)
        return self.show(self.get_queryset().get(pk=audit.pk), status.HTTP_201_CREATED)


class JudgeAuditDetail(JudgeAuditApi, AuditDetail):
    """An audit of the judge."""


class JudgeAuditResults(JudgeAuditApi):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Cohen's kappa between the judge and each finished auditor, and among them."""
        found = results(self.member, self.get_object())
        groups = {"with_judge": found.with_judge, "among_people": found.among_people}
        return Response({name: [each.as_json() for each in group] for name, group in groups.items()})


class JudgeAuditItem(ProjectApi):
    read_role = write_role = Role.ANNOTATOR
    serializer_class = VerdictToAuditSerializer

    def get(self, request: Request, pk: int, position: int) -> Response:
        """A chat up to the reply that was judged, with its checklist and your own answer."""
        auditor = JUDGE_AUDITS.auditor_or_404(self.member, pk)
        item = get_object_or_404(readable_items(auditor.audit), position=position)
        turns = queries.turns_of(item).values("number", "prompt", "reply")
        answer = auditor.answers.filter(item=item).first()
        return self.show({"turns": turns, "checklist": queries.checklist_of(item), "answer": answer})

    @extend_schema(request=VerdictAnswerSerializer)
    def put(self, request: Request, pk: int, position: int) -> Response:
        """Gives or changes your answer."""
        auditor = JUDGE_AUDITS.auditor_or_404(self.member, pk)
        item = get_object_or_404(readable_items(auditor.audit), position=position)
        actions.answer(auditor=auditor, item=item, **self.parse(VerdictAnswerSerializer))
        return self.get(request, pk, position)


class JudgeAuditFinish(ProjectApi):
    write_role = Role.ANNOTATOR

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Locks your answers."""
        finish(auditor=JUDGE_AUDITS.auditor_or_404(self.member, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)
