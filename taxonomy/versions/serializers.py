from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from smellsort.codebook import Example
from taxonomy.models import Card, Code, TaxonomyVersion
from taxonomy.versions.actions import Start
from taxonomy.versions.queries import codebook_of, draft_stamp, stamp


def _text() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True)


class CodeExampleSerializer(serializers.Serializer):
    stamp = serializers.SerializerMethodField(help_text="Names the example in a request to remove it.")
    text = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    why = _text()
    counter = serializers.BooleanField(required=False)
    model_written = serializers.BooleanField(read_only=True)
    conversation_id = _text()
    turn = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=10**6)

    def get_stamp(self, example: Example) -> str:
        return stamp(example)


class NewCodeSerializer(serializers.Serializer):
    name = serializers.CharField()
    parent = serializers.CharField(required=False, allow_blank=True, help_text="A key; empty at the top level.")
    codable = serializers.BooleanField(required=False)
    definition = _text()
    use_when = _text()
    avoid_when = _text()
    applies_to = serializers.ChoiceField(Code.Target.choices, required=False)
    needs_earlier_turn = serializers.BooleanField(required=False)
    choice = serializers.ChoiceField(Code.Choice.choices, required=False, help_text="For a category.")
    unit = serializers.ChoiceField(Code.Unit.choices, required=False, help_text="For a category.")


class TaxonomyCodeSerializer(NewCodeSerializer):
    key = serializers.CharField(read_only=True)
    examples = CodeExampleSerializer(many=True, read_only=True)
    stamp = serializers.SerializerMethodField(help_text="Send it as `seen` to be told of someone else's edit.")
    seen = serializers.CharField(required=False, write_only=True)

    def get_stamp(self, code: object) -> str:
        return stamp(code)


class TaxonomySummarySerializer(serializers.ModelSerializer):
    class Meta:
        model = TaxonomyVersion
        fields = ["id", "name", "number", "published_at", "note", "based_on", "deck"]
        read_only_fields = fields


class TaxonomySerializer(TaxonomySummarySerializer):
    codes = serializers.SerializerMethodField()
    stamp = serializers.SerializerMethodField(help_text="Send it as `seen` when publishing what you have reviewed.")

    class Meta(TaxonomySummarySerializer.Meta):
        fields = read_only_fields = [*TaxonomySummarySerializer.Meta.fields, "guidance", "codes", "stamp"]

    @extend_schema_field(TaxonomyCodeSerializer(many=True))
    def get_codes(self, version: TaxonomyVersion) -> object:
        return TaxonomyCodeSerializer(codebook_of(version).codes, many=True).data

    def get_stamp(self, version: TaxonomyVersion) -> str:
        return draft_stamp(version)


class NewDraftSerializer(serializers.Serializer):
    start = serializers.ChoiceField(Start.choices)


class CodebookUploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class DraftDescriptionSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    guidance = _text()


class PublishTaxonomySerializer(serializers.Serializer):
    reworded = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Keys of codes whose rules changed in wording only."
    )
    note = _text()
    seen = _text()


class CodeMergeSerializer(serializers.Serializer):
    into = serializers.CharField()


class CodeSplitSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(), max_length=100)


class CodeShiftSerializer(serializers.Serializer):
    by = serializers.IntegerField(min_value=-1000, max_value=1000, help_text="Places down among its siblings.")


class ComparisonQuerySerializer(serializers.Serializer):
    since = serializers.IntegerField(required=False, help_text="A version's number; the previous one by default.")


class RuleEditSerializer(serializers.Serializer):
    heading = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class TaxonomyChangeSerializer(serializers.Serializer):
    kind = serializers.CharField()
    key = serializers.CharField()
    name = serializers.CharField()
    detail = serializers.CharField()
    edits = RuleEditSerializer(many=True)


class CodeCardSerializer(serializers.ModelSerializer):
    conversation_id = serializers.CharField(source="turn.conversation.key", allow_null=True, read_only=True)
    turn = serializers.IntegerField(source="turn.number", allow_null=True, read_only=True)

    class Meta:
        model = Card
        fields = ["id", "note", "quote", "conversation_id", "turn"]
