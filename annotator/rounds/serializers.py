from rest_framework import serializers

from annotator.models import Assignment, Mark, Round, RoundSession
from annotator.models.rounds import OVERLAP
from annotator.rounds.forms import MOST_RATERS, MOST_SESSIONS
from annotator.rounds.listing import SESSION_VIEWS
from smellsort.evidence import STEP_FIELDS
from workspace.web.ids import id_field


class RoundSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(read_only=True)

    class Meta:
        model = Round
        fields = [
            "id", "name", "kind", "instructions", "version", "code_keys", "sample", "earlier_round", "was_discussed",
            "raters_per_session", "overlap_percent", "admits_anyone", "is_imported", "is_calibration",
            "shows_suggestions", "created_at", "closed_at",
        ]  # fmt: skip
        read_only_fields = fields


class RoundTextSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    instructions = serializers.CharField(max_length=20_000, allow_blank=True, default="")


class StaffedRoundSerializer(RoundTextSerializer):
    raters = serializers.ListField(child=id_field(), max_length=MOST_RATERS, help_text="The ids of members.")
    admits_anyone = serializers.BooleanField(default=False)
    size = serializers.IntegerField(min_value=1, max_value=MOST_SESSIONS, required=False)


class NewCalibrationSerializer(StaffedRoundSerializer):
    earlier_round = id_field(help_text="The round that the gold answers come from.")


class NewRoundSerializer(StaffedRoundSerializer):
    version = id_field(allow_null=True, help_text="A published taxonomy version, or null for open coding.")
    sample = id_field(required=False)
    earlier_round = id_field(required=False, help_text="In place of a sample: the round whose sessions it takes over.")
    was_discussed = serializers.BooleanField(default=False)
    only_new_sessions = serializers.BooleanField(default=False)
    code_keys = serializers.ListField(child=serializers.CharField(max_length=100), default=list, max_length=5000)
    raters_per_session = serializers.IntegerField(
        min_value=1, max_value=MOST_RATERS, allow_null=True, default=2, help_text="Null means every rater."
    )
    overlap_percent = serializers.IntegerField(default=100, **OVERLAP.bounds)


class RoundRaterChoiceSerializer(serializers.Serializer):
    rater = id_field()


class RaterProgressSerializer(serializers.Serializer):
    rater = serializers.IntegerField(source="rater.pk")
    name = serializers.CharField(source="rater.name")
    submitted = serializers.IntegerField()
    left = serializers.IntegerField()
    skipped = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    last_active = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)


class RoundProgressSerializer(serializers.Serializer):
    sessions = serializers.IntegerField()
    complete = serializers.IntegerField()
    short_of_raters = serializers.IntegerField()
    excluded = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    raters = RaterProgressSerializer(many=True)


class CalibrationScoreSerializer(serializers.Serializer):
    rater = serializers.IntegerField()
    agreed = serializers.IntegerField(help_text="Turns on which they gave exactly the gold codes.")
    turns = serializers.IntegerField()


class RoundPlaceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Assignment
        fields = ["rater", "state", "skip_reason", "seconds", "submitted_at"]
        read_only_fields = fields


class RoundSessionSerializer(serializers.ModelSerializer):
    session = serializers.CharField(source="session.key")
    assignments = RoundPlaceSerializer(many=True)

    class Meta:
        model = RoundSession
        fields = [
            "id",
            "session",
            "position",
            "raters_wanted",
            "excluded_reason",
            "replaces",
            "locked_at",
            "assignments",
        ]
        read_only_fields = fields


class RoundSessionViewSerializer(serializers.Serializer):
    view = serializers.ChoiceField(list(SESSION_VIEWS), default="all")


class ExclusionSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500, write_only=True)
    replacement = RoundSessionSerializer(read_only=True, allow_null=True)


class RoundNoteSerializer(serializers.ModelSerializer):
    rater = serializers.SerializerMethodField(help_text="Null while you could still sort the notes as cards.")
    session = serializers.CharField(source="rating.assignment.item.session.key")
    turn = serializers.IntegerField(source="rating.turn.number")
    earlier_turn = serializers.IntegerField(source="earlier_turn.number", allow_null=True)

    def get_rater(self, mark: Mark) -> int | None:
        return mark.rating.assignment.rater_id if self.context.get("shows_authors") else None

    class Meta:
        model = Mark
        fields = [
            "rater",
            "session",
            "turn",
            "earlier_turn",
            "note",
            "quote",
            "quote_side",
            "quote_start",
            "quote_end",
            *STEP_FIELDS,
        ]
        read_only_fields = fields


class RoundCardsSerializer(serializers.Serializer):
    deck = id_field(required=False, help_text="The deck to add to. Without it, a new one is made.")
    name = serializers.CharField(max_length=100, default="", write_only=True, help_text="For the new deck.")
