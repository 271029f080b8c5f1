from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.releases.queries import visible_releases
from detectors.models import TrainedModel
from detectors.training import actions
from detectors.training.queries import trained_models, usable_models
from smellsort.ranges import SEED
from workspace.models import Role
from workspace.web.downloads import download
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class TrainedModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = TrainedModel
        fields = ["id", "name", "release", "live", "seed", "codes", "job", "created_at", "trained_at"]
        read_only_fields = fields


class NewTrainedModelSerializer(serializers.Serializer):
    release = id_field()
    name = serializers.CharField(max_length=100, default="", allow_blank=True)
    live = serializers.BooleanField(default=False)
    seed = serializers.IntegerField(default=1, **SEED.bounds)


class ModelApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class = TrainedModelSerializer

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return trained_models(self.member)


class ModelList(ModelApi, ListAPIView):
    """The project's models for the `learned` detector."""

    @extend_schema(request=NewTrainedModelSerializer, responses={202: TrainedModelSerializer})
    def post(self, request: Request) -> Response:
        """Trains a model on a release, as a job."""
        data = self.parse(NewTrainedModelSerializer)
        data["release"] = chosen(visible_releases(self.member), data["release"], "release")
        return self.show(actions.start_training(actor=self.member, **data), status.HTTP_202_ACCEPTED)


class ModelDetail(ModelApi, RetrieveAPIView):
    """A model, with its examples and threshold for each code."""

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a model that nothing used."""
        actions.delete_model(actor=self.member, model=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class ModelFile(ModelApi):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The saved model, for `smellsort detect --trained`."""
        model = get_object_or_404(usable_models(self.member), pk=pk)
        return download(model.content, f"{model.name}.json")
