from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from ingest.models import Source
from ingest.sources.queries import sources
from smellsort_site.withdrawal.actions import withdraw_source
from smellsort_site.withdrawal.impact import impact_of
from workspace.jobs.api import JobSerializer
from workspace.web.rest import ProjectApi


class WithdrawalImpactSerializer(serializers.Serializer):
    conversations = serializers.IntegerField()
    turns = serializers.IntegerField()
    ratings = serializers.IntegerField()
    cards = serializers.IntegerField()
    examples = serializers.IntegerField()
    samples = serializers.ListField(child=serializers.CharField())
    rounds = serializers.ListField(child=serializers.CharField())
    releases = serializers.ListField(child=serializers.CharField())
    elsewhere = serializers.ListField(child=serializers.CharField(), help_text="What would still hold its text.")


class SourceWithdrawal(ProjectApi):
    serializer_class = WithdrawalImpactSerializer

    def get_queryset(self) -> QuerySet[Source]:
        return sources(self.project)

    def get(self, request: Request, pk: int) -> Response:
        """What withdrawing the source would touch."""
        return self.show(impact_of(self.get_object()))

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Erases the source's text and quotes for good. Labels and ids stay, and its releases are marked."""
        job = withdraw_source(actor=self.member, source=self.get_object())
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
