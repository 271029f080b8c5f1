from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from simulation.audits import actions, queries
from simulation.models import JudgeAudit
from simulation.runs.settings import MOST_SEED
from smellsort.errors import InputError
from workspace.models import Role
from workspace.projects.queries import people
from workspace.web.rest import ProjectApi


def _ids() -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**53), max_length=200)


class NewJudgeAuditSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    runs = _ids()
    auditors = _ids()
    size = serializers.IntegerField(min_value=1, max_value=actions.MOST_VERDICTS, default=50)
    seed = serializers.IntegerField(min_value=0, max_value=MOST_SEED, default=1)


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


class JudgeAuditApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class = JudgeAuditSerializer

    def get_queryset(self) -> QuerySet[JudgeAudit]:
        return queries.judge_audits(self.project)


class JudgeAuditList(JudgeAuditApi, ListAPIView):
    """The project's audits of the judge."""

    @extend_schema(request=NewJudgeAuditSerializer, responses={201: JudgeAuditSerializer})
    def post(self, request: Request) -> Response:
        """Draws verdicts from runs on the feedback track, for members to check."""
        asked = self.parse(NewJudgeAuditSerializer)
        for name, known in (("runs", queries.judged_runs(self.project)), ("auditors", people(self.project))):
            ids = set(asked[name])
            asked[name] = list(known.filter(pk__in=ids))
            if len(asked[name]) != len(ids):
                raise InputError(f"Not all of those {name} can be chosen in this project.")
        audit = actions.create_audit(actor=self.member, **asked)
        return self.show(self.get_queryset().get(pk=audit.pk), status.HTTP_201_CREATED)


class JudgeAuditDetail(JudgeAuditApi, RetrieveAPIView):
    """An audit of the judge."""

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes an audit in which nobody has answered."""
        actions.delete_audit(actor=self.member, audit=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class JudgeAuditResults(JudgeAuditApi):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Cohen's kappa between the judge and each finished auditor, and among them."""
        from simulation.audits.results import results

        found = results(self.member, self.get_object())
        groups = {"with_judge": found.with_judge, "among_people": found.among_people}
        return Response({name: [each.as_json() for each in group] for name, group in groups.items()})


class JudgeAuditItem(ProjectApi):
    read_role = write_role = Role.ANNOTATOR
    serializer_class = VerdictToAuditSerializer

    def get(self, request: Request, pk: int, position: int) -> Response:
        """A chat up to the reply that was judged, with its checklist and your own answer."""
        auditor = queries.auditor_or_404(self.member, pk)
        item = get_object_or_404(auditor.audit.items, position=position)
        turns = queries.turns_of(item).values("number", "prompt", "reply")
        answer = auditor.answers.filter(item=item).first()
        return self.show({"turns": turns, "checklist": queries.checklist_of(item), "answer": answer})

    @extend_schema(request=VerdictAnswerSerializer)
    def put(self, request: Request, pk: int, position: int) -> Response:
        """Gives or changes your answer."""
        auditor = queries.auditor_or_404(self.member, pk)
        item = get_object_or_404(auditor.audit.items, position=position)
        actions.answer(auditor=auditor, item=item, **self.parse(VerdictAnswerSerializer))
        return self.get(request, pk, position)


class JudgeAuditFinish(ProjectApi):
    write_role = Role.ANNOTATOR

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Locks your answers."""
        actions.finish(auditor=queries.auditor_or_404(self.member, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)
