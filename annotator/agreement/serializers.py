"""What may be asked of the agreement routes. The pages take the same query strings."""

from rest_framework import serializers

from annotator.agreement.figures import Basis
from annotator.agreement.slices import Outcome
from smellsort.agreement.distances import DISTANCES, WEIGHTS
from workspace.web.ids import id_field


class AgreementQuerySerializer(serializers.Serializer):
    round = serializers.ListField(
        child=id_field(),
        default=list,
        max_length=200,
        help_text="The ids of the rounds to pool. By default, every labelling round that you may read.",
    )
    basis = serializers.ChoiceField(Basis.choices, default="")


class PairQuerySerializer(AgreementQuerySerializer):
    rater = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=2, help_text="A pair's names."
    )


class SliceQuerySerializer(PairQuerySerializer):
    code = serializers.CharField(default="", help_text="A code's or a category's key.")
    instead = serializers.CharField(default="", help_text="A code that was given in its place, or `__none__`.")
    later_turns = serializers.BooleanField(default=False, help_text="Leave out each session's first turn.")
    outcome = serializers.ChoiceField(Outcome.choices, default=Outcome.DISPUTED)
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class LabelTablesSerializer(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(), min_length=1, help_text="One table, or a table a rater."
    )
    item = serializers.ListField(child=serializers.CharField(), required=False)
    annotator = serializers.CharField(required=False)
    label = serializers.CharField(required=False)
    cluster = serializers.CharField(required=False)
    raters = serializers.ListField(child=serializers.CharField(), required=False)
    separator = serializers.CharField(required=False)
    missing = serializers.ListField(child=serializers.CharField(), required=False)
    weights = serializers.ChoiceField(WEIGHTS, required=False)
    distance = serializers.ChoiceField(DISTANCES, required=False)
    order = serializers.ListField(child=serializers.CharField(), required=False, max_length=200)
