from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from simulation.models import Outcome, Run
from simulation.runs import actions
from simulation.runs.downloads import FILES, run_file
from simulation.runs.planning import Launch, plan_launch
from simulation.runs.queries import runs, visible_outcomes
from simulation.runs.scores import report
from simulation.runs.settings import ARMS, MOST_MODELS, MOST_REPAIRS, MOST_TRIES, MOST_TURNS, Settings
from simulation.tasks.queries import chosen_tasks
from simulation.tasks.task import LEVELS
from simulation.tracks.registry import TRACKS
from smellsort.ince.options import PARTS
from smellsort.ranges import SEED
from workspace.endpoints.api import CapSerializer, PlanSerializer
from workspace.endpoints.forms import cap_from
from workspace.models import Role
from workspace.web.rest import ProjectApi


class SimulationRequestSerializer(CapSerializer):
    tasks = serializers.CharField(max_length=18, help_text="`starter`, or the id of a task file.")
    models = serializers.ListField(child=serializers.CharField(max_length=200), min_length=1, max_length=MOST_MODELS)
    track = serializers.ChoiceField(list(TRACKS), required=False)
    arm = serializers.ChoiceField(list(ARMS), default="baseline")
    judge = serializers.CharField(max_length=200, required=False)
    user = serializers.CharField(max_length=200, required=False)
    agent = serializers.CharField(max_length=200, required=False)
    without = serializers.ListField(child=serializers.ChoiceField(list(PARTS)), required=False, max_length=20)
    max_repairs = serializers.IntegerField(required=False, min_value=0, max_value=MOST_REPAIRS)
    levels = serializers.ListField(child=serializers.ChoiceField(LEVELS), required=False, max_length=20)
    limit = serializers.IntegerField(required=False, min_value=1, max_value=10**6)
    max_turns = serializers.IntegerField(required=False, min_value=1, max_value=MOST_TURNS)
    temperature = serializers.FloatField(required=False, min_value=0, max_value=2)
    reply_tokens = serializers.IntegerField(required=False, min_value=1, max_value=10**6)
    answer_tries = serializers.IntegerField(required=False, min_value=1, max_value=MOST_TRIES)
    seed = serializers.IntegerField(required=False, **SEED.bounds)


class SimulationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        fields = ["id", "model", "ince", "track", "task_file", "source", "jobs", "planned", "settings", "provenance"]
        read_only_fields = fields


class SimulationOutcomeSerializer(serializers.ModelSerializer):
    task = serializers.CharField(source="task.key", read_only=True)

    class Meta:
        model = Outcome
        fields = [
            *("id", "run", "task", "level", "session", "state", "note", "given_turns", "turns"),
            *("tokens", "tests", "experience", "smells", "steps"),
        ]
        read_only_fields = fields


class SimulationApi(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = SimulationSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return runs(self.project).prefetch_related("jobs")

    def launch(self, asked: dict[str, Any]) -> Launch:
        return plan_launch(
            chosen_tasks(self.project, asked["tasks"]), asked["models"], asked["arm"], Settings.of(asked)
        )


class SimulationList(SimulationApi, ListAPIView):
    """The project's runs."""

    @extend_schema(request=SimulationRequestSerializer, responses={201: {"type": "array", "items": {"type": "object"}}})
    def post(self, request: Request) -> Response:
        """Starts a run for each model and arm, as one job, and lists them. This sends the tasks to the models."""
        asked = self.parse(SimulationRequestSerializer)
        created = actions.launch_runs(actor=self.member, launch=self.launch(asked), cap=cap_from(asked))
        return Response(SimulationSerializer(created, many=True).data, status.HTTP_201_CREATED)


class SimulationPlan(SimulationApi):
    @extend_schema(request=SimulationRequestSerializer, responses=PlanSerializer)
    def post(self, request: Request) -> Response:
        """What those runs would send where, and what they would cost. Nothing is sent."""
        return Response(PlanSerializer(self.launch(self.parse(SimulationRequestSerializer)).plan).data)


class SimulationDetail(SimulationApi, RetrieveAPIView):
    """A run with its models, prompts and settings."""


class SimulationReport(SimulationApi):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The run's figures so far, as `smellsort simulate --json` gives them."""
        return Response(report(self.get_object()).as_json())


class SimulationContinue(SimulationApi):
    @extend_schema(request=CapSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Tries the tasks that are unscored or were never reached."""
        run = self.get_object()
        cap = cap_from(self.parse(CapSerializer))
        actions.start_runs(actor=self.member, chosen=[run], plan=actions.remaining_plan([run]), cap=cap)
        return self.show(self.get_object())


class SimulationFile(SimulationApi):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """`outcomes.csv`, or `replies.jsonl` with every prompt and reply."""
        if name not in FILES:
            raise Http404
        return run_file(self.member, self.get_object(), name)


class SimulationOutcomes(ProjectApi, ListAPIView):
    """Each task's result, with the verdict and the constraint pool of every turn."""

    read_role = Role.EXPERT
    serializer_class = SimulationOutcomeSerializer
    queryset = Outcome.objects.none()

    def get_queryset(self) -> QuerySet[Outcome]:
        return visible_outcomes(self.member).filter(run=get_object_or_404(runs(self.project), pk=self.kwargs["pk"]))
