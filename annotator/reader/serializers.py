from typing import Any

from rest_framework import serializers

from annotator.models import Assignment, Mark
from annotator.reader.actions import Stamp
from annotator.reader.answers import MAX_NOTE, MAX_QUOTE, MarkAnswer, TurnAnswer

LARGEST = 2**31 - 1
MESSAGE_SIDES = [choice for choice in Mark.Side.choices if choice[0] != Mark.Side.STEP]


def _count(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST, **options)


def _text(limit: int, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=limit, allow_blank=True, required=False, **options)


class MarkAnswerSerializer(serializers.Serializer):
    code = _text(100, help_text="Empty for a note of open coding, or a fault that no code fits.")
    note = _text(MAX_NOTE)
    earlier_turn = _count(required=False, allow_null=True)
    quote = _text(MAX_QUOTE, trim_whitespace=False, help_text="Looked for in the turn if no offsets are given.")
    quote_side = serializers.ChoiceField(Mark.Side.choices, allow_blank=True, required=False)
    quote_start = _count(required=False, allow_null=True, help_text="In code points of the stored text.")
    quote_end = _count(required=False, allow_null=True)
    step = _count(required=False, allow_null=True, help_text="The index of a call among the turn's steps.")
    earlier_step = _count(required=False, allow_null=True, help_text="A step of this turn that it offends against.")
    against_instructions = serializers.BooleanField(required=False)

    def validate(self, data: dict[str, Any]) -> MarkAnswer:
        return MarkAnswer(**data)


class TurnAnswerSerializer(serializers.Serializer):
    turn = _count()
    marks = MarkAnswerSerializer(many=True, required=False, max_length=200)
    in_doubt = serializers.BooleanField(required=False)
    note = _text(MAX_NOTE)
    rejected = serializers.ListField(child=serializers.CharField(max_length=100), required=False, max_length=200)

    def validate(self, data: dict[str, Any]) -> TurnAnswer:
        return TurnAnswer(**data)


class StampedSerializer(serializers.Serializer):
    revision = _count(help_text="The assignment's revision when you loaded it.")
    writer = _text(64, default="", help_text="A random name for a client that queues its writes.")
    sequence = _count(default=0, help_text="Rises with each write of that client.")
    seconds = _count(default=0, help_text="Active time on the session so far.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        stamp = Stamp(*(data.pop(name) for name in ("revision", "writer", "sequence", "seconds")))
        return {**data, "stamp": stamp}


class SessionAnswerSerializer(StampedSerializer):
    answer = TurnAnswerSerializer(many=True, max_length=5000, help_text="Turns that are left out are clean.")


class SkipSessionSerializer(StampedSerializer):
    reason = serializers.CharField(max_length=500)


class NextSessionSerializer(serializers.Serializer):
    besides = serializers.ListField(child=_count(), default=list, max_length=500, help_text="Assignments to pass over.")


class GoldTurnSerializer(serializers.Serializer):
    turn = serializers.IntegerField()
    codes = serializers.ListField(child=serializers.CharField())
    unsettled = serializers.ListField(child=serializers.CharField())
    reason = serializers.CharField()


class StandingSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Assignment.State.choices)
    revision = serializers.IntegerField()
    has_draft = serializers.BooleanField()
    gold = GoldTurnSerializer(many=True, allow_null=True)


class CodePlaceSerializer(serializers.Serializer):
    turn = _count()
    side = serializers.ChoiceField(MESSAGE_SIDES)
    start = _count()
    end = _count()
    against = _count(required=False, help_text="The turn to compare with.")


class CodeChangeSerializer(CodePlaceSerializer):
    against_side = serializers.ChoiceField(MESSAGE_SIDES)
    added = serializers.IntegerField()
    removed = serializers.IntegerField()


class CodeDiffSerializer(CodeChangeSerializer):
    html = serializers.CharField()


class RenderedTurnSerializer(serializers.Serializer):
    html = serializers.CharField()


class SubmissionSerializer(serializers.Serializer):
    created_at = serializers.DateTimeField()
    answer = TurnAnswerSerializer(many=True)


class OfferedSuggestionSerializer(MarkAnswerSerializer):
    turn = serializers.IntegerField(source="turn__number")
    code = serializers.CharField(source="code_key")
    note = serializers.CharField(source="reason")
    earlier_turn = serializers.IntegerField(source="earlier_turn_number", allow_null=True)
    detector = serializers.CharField()


class AssignedSessionSerializer(StandingSerializer):
    session = serializers.CharField()
    model = serializers.CharField()
    language = serializers.CharField()
    turns = serializers.ListField(child=serializers.IntegerField())
    html = serializers.CharField(help_text="An element with data-o shows the stored text from that code point on.")
    uncoloured = serializers.ListField(child=serializers.IntegerField(), help_text="Turns without syntax colours.")
    changes = CodeChangeSerializer(many=True)
    answer = TurnAnswerSerializer(many=True, help_text="The draft if there is one, or else what was submitted.")
    history = SubmissionSerializer(many=True, help_text="The newest first.")
    suggestions = OfferedSuggestionSerializer(many=True)
    locked = serializers.CharField(help_text="Why it can no longer change. Empty while it can.")
    skip_reason = serializers.CharField()
    seconds = serializers.IntegerField()


class OwnAssignmentSerializer(serializers.ModelSerializer):
    session = serializers.CharField(source="item.session.key")

    class Meta:
        model = Assignment
        fields = ["id", "session", "state", "revision", "submitted_at", "skip_reason", "seconds"]
        read_only_fields = fields
