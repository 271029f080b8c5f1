from rest_framework import serializers

from annotator.imports.table import Blank
from workspace.models import Member
from workspace.web.ids import id_field


class LabelUploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="CSV, TSV, XLSX, JSON Lines or Label Studio's JSON.")
    round = serializers.CharField(max_length=100, help_text="A new round's name, or an imported round to add to.")
    kind = serializers.ChoiceField(Member.Kind.choices, default=Member.Kind.PERSON)
    instructions = serializers.CharField(
        default="", help_text="What the raters were told: a model's settings and prompt."
    )
    codes = serializers.ListField(
        child=serializers.CharField(max_length=100), default=list, help_text="The codes or categories that it judged."
    )
    source = id_field(required=False, help_text="The source whose ids it uses.")
    annotator = serializers.CharField(default="", max_length=200, help_text="The rater of a file that names none.")
    source_turns = serializers.BooleanField(default=False, help_text="Its turns have the numbers of their source.")
    map = serializers.FileField(required=False, help_text="A table from its labels to ours, or to nothing.")
    blank = serializers.ChoiceField(Blank.choices, default=Blank.REPORT, help_text="What a row with no label says.")
    preview = serializers.BooleanField(default=False, help_text="Reports what would happen, and stores nothing.")
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="The header of each unrecognised column.",
    )


class SkippedLineSerializer(serializers.Serializer):
    file = serializers.CharField()
    where = serializers.CharField()
    reason = serializers.CharField()


class LabelImportSerializer(serializers.Serializer):
    round = serializers.CharField(source="round.name")
    round_id = serializers.IntegerField(source="round.pk")
    imported = serializers.IntegerField(help_text="Ratings stored. A rating is one rater's answer on one turn.")
    duplicates = serializers.IntegerField(help_text="Ratings that the round had already.")
    marks = serializers.IntegerField()
    unlocated_quotes = serializers.IntegerField(help_text="Quotes that are not in their turn, stored without offsets.")
    first_turn_marks = serializers.IntegerField(help_text="Marks on turn 1 with a code that needs an earlier turn.")
    annotators = serializers.ListField(child=serializers.CharField())
    judged = serializers.ListField(child=serializers.CharField(), help_text="The codes that the file judged.")
    unknown_labels = serializers.DictField(child=serializers.IntegerField(), help_text="With how often each occurs.")
    skipped = SkippedLineSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())
