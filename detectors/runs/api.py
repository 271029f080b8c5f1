from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from detectors.choosing import DetectorChoiceSerializer, from_request
from detectors.models import Run, StoredFinding
from detectors.runs import actions, queries
from detectors.runs.leads import Favour, draw_targeted_sample, suggest_to_round
from smellsort.evidence import STEP_FIELDS
from smellsort.ranges import SEED
from taxonomy.versions.queries import published_versions
from workspace.endpoints.api import PlanSerializer
from workspace.endpoints.forms import cap_from
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class DetectorRunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        fields = [
            *("id", "detector", "live", "trained_model", "model", "version", "examples_from", "sample", "source"),
            *("profile", "job", "created_at", "finished_at"),
            *("checks", "tuned", "looking_for"),
        ]
        read_only_fields = fields


class DetectorRunDetailSerializer(DetectorRunSerializer):
    totals = serializers.SerializerMethodField()
    codes = serializers.SerializerMethodField()

    class Meta(DetectorRunSerializer.Meta):
        fields = [*DetectorRunSerializer.Meta.fields, "totals", "codes"]

    def get_totals(self, run: Run) -> dict[str, int]:
        return queries.totals(run)

    def get_codes(self, run: Run) -> list[dict[str, Any]]:
        return queries.code_counts(run)


class NewDetectorRunSerializer(DetectorChoiceSerializer):
    version = id_field(required=False, help_text="For `llm`; the current taxonomy by default.")
    sample = id_field(required=False)
    source = id_field(required=False)


class FindingSerializer(serializers.ModelSerializer):
    conversation_id = serializers.CharField(source="turn.conversation.key")
    turn = serializers.IntegerField(source="turn.number")
    smell = serializers.CharField(source="code")

    class Meta:
        model = StoredFinding
        fields = [
            "id",
            "conversation_id",
            "session",
            "turn",
            "smell",
            "score",
            "earlier_turn",
            "quote",
            "side",
            "reason",
            *STEP_FIELDS,
        ]


class FindingFilterSerializer(serializers.Serializer):
    code = serializers.CharField(max_length=100, default="")
    doubts = serializers.BooleanField(default=False, help_text="The suspicions below the threshold instead.")


class TargetedSampleSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    size = serializers.IntegerField(min_value=1, max_value=100_000)
    favour = serializers.ChoiceField(Favour.choices, default=Favour.LIKELY, write_only=True)
    code = serializers.CharField(max_length=100, default="", allow_blank=True, write_only=True)
    seed = serializers.IntegerField(default=1, **SEED.bounds)


class RunSuggestionsSerializer(serializers.Serializer):
    round = id_field()
    count = serializers.IntegerField(read_only=True)


class RunApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class: type[serializers.BaseSerializer] = DetectorRunSerializer

    def get_queryset(self) -> QuerySet[Any]:
        return queries.visible_runs(self.member)

    def new_run(self, data: dict[str, Any]) -> Run:
        return Run(
            project=self.project,
            version=chosen(published_versions(self.project), data.get("version"), "taxonomy version"),
            sample=chosen(self.project.samples, data.get("sample"), "sample"),
            source=chosen(self.project.sources, data.get("source"), "source"),
            **from_request(self.member, data),
        )


class RunList(RunApi, ListAPIView):
    """The project's detector runs."""

    @extend_schema(request=NewDetectorRunSerializer, responses={202: DetectorRunSerializer})
    def post(self, request: Request) -> Response:
        """Starts a run as a job."""
        data = self.parse(NewDetectorRunSerializer)
        run = actions.start_run(actor=self.member, run=self.new_run(data), cap=cap_from(data))
        return self.show(run, status.HTTP_202_ACCEPTED)


class RunPlan(RunApi):
    write_role = Role.OWNER
    serializer_class = PlanSerializer

    @extend_schema(request=NewDetectorRunSerializer)
    def post(self, request: Request) -> Response:
        """What a run of `llm` would send, and where. Nothing is sent."""
        return self.show(actions.plan_run(self.new_run(self.parse(NewDetectorRunSerializer))))


class RunDetail(RunApi, RetrieveAPIView):
    """A run with its counts for each code."""

    serializer_class = DetectorRunDetailSerializer

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a run and its findings."""
        actions.delete_run(actor=self.member, run=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(parameters=[FindingFilterSerializer])
class RunFindings(RunApi, ListAPIView):
    """A run's findings."""

    serializer_class = FindingSerializer

    def get_queryset(self) -> QuerySet[StoredFinding]:
        run = get_object_or_404(queries.visible_runs(self.member), pk=self.kwargs["pk"])
        return queries.findings(run, **self.parse(FindingFilterSerializer)).defer("turn__prompt", "turn__reply")


class RunSample(RunApi):
    serializer_class = TargetedSampleSerializer

    @extend_schema(responses={201: TargetedSampleSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Draws a sample that favours likely or uncertain sessions. It is marked as not random."""
        sample = draw_targeted_sample(actor=self.member, run=self.get_object(), **self.parse(TargetedSampleSerializer))
        return self.show(sample, status.HTTP_201_CREATED)


class RunSuggest(RunApi):
    serializer_class = RunSuggestionsSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Shows the run's findings to a round's raters as suggestions."""
        run = self.get_object()
        round = chosen(self.project.rounds, self.parse(RunSuggestionsSerializer)["round"], "round")
        return self.show({"round": round.pk, "count": suggest_to_round(actor=self.member, run=run, round=round)})
