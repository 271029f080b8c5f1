"""The shapes that a sort's board and the experts' draft have in common."""

from typing import Any

from rest_framework import serializers

from smellsort.codebook.tree import MAX_NAME_LENGTH
from taxonomy.board.steps import STEP_FIELDS
from taxonomy.decks.actions import MOST_CARDS

MOST_REVISIONS = 2**31 - 1


def _identifier(**options: Any) -> serializers.RegexField:
    return serializers.RegexField(r"^[A-Za-z0-9_-]+$", max_length=64, **options)


class BoardStepSerializer(serializers.Serializer):
    do = serializers.ChoiceField(list(STEP_FIELDS))
    pile = _identifier(required=False, help_text="For `create`, an id of your choosing.")
    cards = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MOST_CARDS),
        required=False,
        min_length=1,
        max_length=MOST_CARDS,
        help_text="Their numbers.",
    )
    to = _identifier(required=False, help_text="A pile's id or, for cards, `unsorted`, `aside` or `discarded`.")
    name = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    description = serializers.CharField(required=False, allow_blank=True, max_length=20_000)
    parent = _identifier(required=False, allow_blank=True)

    def validate(self, step: dict[str, Any]) -> dict[str, Any]:
        if missing := [name for name in STEP_FIELDS[step["do"]] if name not in step]:
            raise serializers.ValidationError(f"`{step['do']}` needs `{missing[0]}`.")
        return step


class SortOperationSerializer(serializers.Serializer):
    key = _identifier(help_text="Unique to this operation. Sending it again changes nothing.")
    steps = BoardStepSerializer(many=True, min_length=1, max_length=MOST_CARDS)


class KnownRevisionSerializer(serializers.Serializer):
    revision = serializers.IntegerField(
        required=False, min_value=0, max_value=MOST_REVISIONS, help_text="The revision that you last saw."
    )


class BoardStateSerializer(serializers.Serializer):
    revision = serializers.IntegerField()
    layout = serializers.JSONField(
        allow_null=True, help_text="`piles`, and `places` by card number. Null if you have this revision."
    )
    cards = serializers.IntegerField()
    locked = serializers.CharField(help_text="Why it can no longer change, if so.")
