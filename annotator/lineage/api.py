from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.lineage.queries import RoundLineage, outdated_rounds
from workspace.models import Role
from workspace.web.rest import ProjectApi


class NamedCodeSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField()


class CodeFateSerializer(serializers.Serializer):
    code = NamedCodeSerializer()
    turns = serializers.IntegerField()
    certain = NamedCodeSerializer(many=True, help_text="The current codes that its labels count under.")
    possible = NamedCodeSerializer(many=True, help_text="The current codes for which its labels need another look.")


class LabelReviewSerializer(serializers.Serializer):
    conversation_id = serializers.CharField()
    turn = serializers.IntegerField()
    had = NamedCodeSerializer(many=True)
    candidates = NamedCodeSerializer(many=True)


class RoundLineageSerializer(serializers.Serializer):
    fates = CodeFateSerializer(many=True)
    not_assessed = NamedCodeSerializer(many=True)
    reviews = LabelReviewSerializer(many=True)


class LineageDetail(ProjectApi):
    read_role = Role.EXPERT
    serializer_class = RoundLineageSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How the labels of a round on an earlier taxonomy version read under the current one."""
        return self.show(RoundLineage(get_object_or_404(outdated_rounds(self.member), pk=pk), self.member))
