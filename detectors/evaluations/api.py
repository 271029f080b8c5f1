from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.releases.queries import visible_releases
from detectors.choosing import DetectorChoiceSerializer, from_request
from detectors.evaluations import actions, queries, scoring
from detectors.models import Evaluation, Mistake
from smellsort.evidence import STEP_FIELDS
from smellsort.ranges import SEED
from workspace.endpoints.api import PlanSerializer
from workspace.endpoints.forms import cap_from
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class EvaluationSerializer(serializers.ModelSerializer):
    raters = serializers.SerializerMethodField(help_text="By code, the agreement in each round of the release.")

    class Meta:
        model = Evaluation
        fields = [
            *("id", "release", "split", "detector", "live", "trained_model", "model", "folds", "seed", "file_name"),
            *("profile", "result", "raters", "job", "created_at", "finished_at"),
            *("checks", "tuned", "tuning_number"),
        ]
        read_only_fields = fields

    def get_raters(self, evaluation: Evaluation) -> dict[str, Any]:
        return scoring.raters_agreement(evaluation)


class EvaluationDetailSerializer(EvaluationSerializer):
    test_uses = serializers.SerializerMethodField(help_text="How often the project's test split has been scored.")

    class Meta(EvaluationSerializer.Meta):
        fields = [*EvaluationSerializer.Meta.fields, "test_uses"]

    def get_test_uses(self, evaluation: Evaluation) -> int:
        return queries.uses_of_test_split(evaluation.project)


class NewEvaluationSerializer(DetectorChoiceSerializer):
    release = id_field()
    split = serializers.ChoiceField(Evaluation.Split.choices, default=Evaluation.Split.TEST)
    folds = serializers.IntegerField(
        min_value=2, max_value=actions.MAX_FOLDS, required=False, help_text="Cross-validates `learned`."
    )
    seed = serializers.IntegerField(default=1, **SEED.bounds)


class PredictionsSerializer(serializers.Serializer):
    release = id_field()
    split = serializers.ChoiceField(Evaluation.Split.choices, default=Evaluation.Split.TEST)
    file = serializers.FileField()
    was_trained = serializers.BooleanField(default=False, help_text="Its detector was trained on this release.")
    threshold = serializers.FloatField(required=False, help_text="The least score of a finding. 0.5 by default.")


class MistakeSerializer(serializers.ModelSerializer):
    conversation_id = serializers.CharField(source="turn.conversation.key")
    turn = serializers.IntegerField(source="turn.number")
    kind = serializers.CharField(help_text="`false_alarm` or `miss`.")

    class Meta:
        model = Mistake
        fields = [
            "id",
            "remedy",
            "conversation_id",
            "turn",
            "code",
            "kind",
            "is_headline",
            "earlier_turn",
            "quote",
            "reason",
            *STEP_FIELDS,
        ]


class MistakeFilterSerializer(serializers.Serializer):
    code = serializers.CharField(max_length=100, default="")
    kind = serializers.ChoiceField(Mistake.Kind.choices, required=False)


class EvaluationApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class: type[serializers.BaseSerializer] = EvaluationSerializer

    def get_queryset(self) -> QuerySet[Any]:
        return queries.evaluations(self.member)

    def on_release(self, data: dict[str, Any], **fields: Any) -> Evaluation:
        release = chosen(visible_releases(self.member), data["release"], "release")
        return Evaluation(project=self.project, release=release, split=data["split"], **fields)

    def new_evaluation(self, data: dict[str, Any]) -> Evaluation:
        return self.on_release(data, folds=data.get("folds"), seed=data["seed"], **from_request(self.member, data))


class EvaluationList(EvaluationApi, ListAPIView):
    """The project's evaluations."""

    @extend_schema(request=NewEvaluationSerializer, responses={202: EvaluationSerializer})
    def post(self, request: Request) -> Response:
        """Scores a detector against a release, as a job."""
        data = self.parse(NewEvaluationSerializer)
        evaluation = actions.start_evaluation(
            actor=self.member, evaluation=self.new_evaluation(data), cap=cap_from(data)
        )
        return self.show(evaluation, status.HTTP_202_ACCEPTED)


class EvaluationPlan(EvaluationApi):
    write_role = Role.OWNER
    serializer_class = PlanSerializer

    @extend_schema(request=NewEvaluationSerializer)
    def post(self, request: Request) -> Response:
        """What an evaluation of `llm` would send, and where. Nothing is sent."""
        return self.show(actions.plan_evaluation(self.new_evaluation(self.parse(NewEvaluationSerializer))))


class EvaluationOfFile(EvaluationApi):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PredictionsSerializer, responses={201: EvaluationSerializer})
    def post(self, request: Request) -> Response:
        """Scores a file of predictions against a release."""
        data = self.parse(PredictionsSerializer)
        evaluation = actions.evaluate_predictions(
            evaluation=self.on_release(data),
            content=data["file"].read(actions.MAX_FILE_BYTES + 1),
            name=data["file"].name,
            was_trained=data["was_trained"],
            threshold=data.get("threshold"),
        )
        return self.show(evaluation, status.HTTP_201_CREATED)


class EvaluationDetail(EvaluationApi, RetrieveAPIView):
    """An evaluation's scores."""

    serializer_class = EvaluationDetailSerializer

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes an evaluation."""
        actions.delete_evaluation(actor=self.member, evaluation=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(parameters=[MistakeFilterSerializer])
class EvaluationErrors(EvaluationApi, ListAPIView):
    """An evaluation's false alarms and misses."""

    serializer_class = MistakeSerializer

    def get_queryset(self) -> QuerySet[Mistake]:
        evaluation = get_object_or_404(queries.evaluations(self.member), pk=self.kwargs["pk"])
        return queries.mistakes(evaluation, **self.parse(MistakeFilterSerializer))


class EvaluationComparison(EvaluationApi):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int, other: int) -> Response:
        """The paired difference in F1 between two evaluations against one release."""
        return Response(scoring.compare(self.get_object(), get_object_or_404(self.get_queryset(), pk=other)))
