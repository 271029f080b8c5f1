from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy.analysis.files import result_file
from taxonomy.analysis.results import Results, sorted_results
from taxonomy.decks.actions import MOST_CARDS
from taxonomy.decks.queries import iterations
from workspace.models import Role
from workspace.web.rest import ProjectApi


class CutSerializer(serializers.Serializer):
    clusters = serializers.IntegerField(
        required=False, min_value=1, max_value=MOST_CARDS, help_text="By default, the cut that most sorters support."
    )


class ResultsApi(ProjectApi):
    read_role = write_role = Role.EXPERT

    def results(self) -> Results:
        return sorted_results(self.member, get_object_or_404(iterations(self.project), pk=self.kwargs["pk"]))


class SortResults(ResultsApi):
    @extend_schema(parameters=[CutSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """What `smellsort cardsort --json` gives, with the saturation curve. Refused while you could still sort."""
        results = self.results()
        count = self.parse(CutSerializer).get("clusters")
        more = {
            "by_models": results.by_models,
            "models_against_people": [
                {"sorters": pair.sorters, "cards": pair.cards, "pair_kappa": pair.kappa.as_json()}
                for pair in results.models_against_people()
            ],
            "saturation": results.saturation(count).codes_so_far,
            "kappa_on_codes": results.kappa_on_codes().as_json() if results.iteration.version else None,
        }
        return Response(results.analysis.as_json(count) | more)


class SortResultsFile(ResultsApi):
    @extend_schema(operation_id="iterations_results_file", parameters=[CutSerializer], responses=OpenApiTypes.BINARY)
    def get(self, request: Request, pk: int, name: str, file_format: str) -> HttpResponseBase:
        """As `csv`: agreement, depths, clusters, names, contested, cooccurrence, saturation, sorts or kardsort.

        As `svg` or `pdf`: heat-map, dendrogram or saturation.
        """
        return result_file(self.results(), name, file_format, self.parse(CutSerializer).get("clusters"))
