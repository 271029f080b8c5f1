from rest_framework import serializers

from annotator.adjudication.queue import Show
from annotator.labels.states import Answer, Settlement
from annotator.models import Mark, TurnComment, Verdict
from smellsort.evidence import STEP_FIELDS

LONGEST_TEXT = 10_000


class RaterMarkSerializer(serializers.ModelSerializer):
    earlier_turn = serializers.IntegerField(source="earlier_turn.number", default=None, allow_null=True)

    class Meta:
        model = Mark
        fields = ["code_key", "note", "quote", "quote_side", "quote_start", "quote_end", "earlier_turn", *STEP_FIELDS]


class RaterAnswerSerializer(serializers.Serializer):
    rater = serializers.CharField(source="rater.name")
    kind = serializers.CharField(source="rater.kind")
    labels = serializers.SerializerMethodField()
    marks = RaterMarkSerializer(many=True)
    note = serializers.CharField()
    in_doubt = serializers.BooleanField()
    seen_discussed = serializers.BooleanField()

    def get_labels(self, answer: Answer) -> list[str]:
        return sorted(answer.labels)


class VerdictSerializer(serializers.ModelSerializer):
    expert = serializers.CharField(source="expert.name")

    class Meta:
        model = Verdict
        fields = ["id", "expert", "code_keys", "reason", "by_majority", "created_at", "withdrawn_at"]


class TurnCommentSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.name", read_only=True)
    text = serializers.CharField(max_length=LONGEST_TEXT)

    class Meta:
        model = TurnComment
        fields = ["id", "author", "text", "created_at"]


class TurnStateSerializer(serializers.Serializer):
    round = serializers.IntegerField(source="item.round_id")
    item = serializers.IntegerField(source="item.pk", help_text="The id of the session's place in the round.")
    conversation_id = serializers.CharField(source="item.session.conversation.key")
    turn = serializers.IntegerField(source="number")
    settlement = serializers.ChoiceField(Settlement.choices)
    labels = serializers.ListField(child=serializers.CharField())
    states = serializers.DictField(
        child=serializers.CharField(), help_text="present, absent, unresolved or not_assessed"
    )
    answers = RaterAnswerSerializer(many=True)
    set_aside = RaterAnswerSerializer(many=True, help_text="Models' answers in a round that people rated.")
    verdict = VerdictSerializer(allow_null=True)


class TurnPageSerializer(serializers.Serializer):
    count = serializers.IntegerField(source="paginator.count")
    pages = serializers.IntegerField(source="paginator.num_pages")
    results = TurnStateSerializer(source="object_list", many=True)


class DiscussedTurnSerializer(serializers.Serializer):
    turn = TurnStateSerializer()
    comments = TurnCommentSerializer(many=True)
    earlier_verdicts = VerdictSerializer(many=True)


class AdjudicationProgressSerializer(serializers.Serializer):
    turns = serializers.IntegerField()
    settlements = serializers.DictField(child=serializers.IntegerField())
    unresolved = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Unresolved turns in sessions that are open for adjudication.")
    by_majority = serializers.IntegerField(help_text="Waiting turns that a majority vote would settle.")
    ready_sessions = serializers.IntegerField(help_text="Sessions that are rated in full, but not yet opened.")


class QueueQuerySerializer(serializers.Serializer):
    show = serializers.ChoiceField(Show.choices, default=Show.DISPUTED)
    code = serializers.CharField(default="")
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class NewVerdictSerializer(serializers.Serializer):
    code_keys = serializers.ListField(child=serializers.CharField(max_length=100), help_text="Empty for a clean turn.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_TEXT)
    replaces = serializers.IntegerField(default=None, allow_null=True, help_text="The standing verdict's id, if any.")


class VerdictExampleSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=100, write_only=True)
    text = serializers.CharField(
        default="", allow_blank=True, max_length=LONGEST_TEXT, write_only=True, trim_whitespace=False
    )
    version = serializers.IntegerField(source="pk", read_only=True, help_text="The draft that it went into.")
