from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from detectors.looks import actions
from detectors.looks.queries import looks
from detectors.models import Run
from detectors.runs.api import DetectorRunSerializer
from workspace.endpoints.api import CapSerializer
from workspace.endpoints.forms import cap_from
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class NewLookSerializer(serializers.Serializer):
    description = serializers.CharField(max_length=actions.MAX_DESCRIPTION_LENGTH)
    size = serializers.IntegerField(min_value=1, max_value=actions.MAX_SIZE, default=actions.DEFAULT_SIZE)
    sample = id_field(required=False, help_text="Without one, `size` sessions are drawn.")


class LookApprovalSerializer(CapSerializer):
    model = serializers.CharField(max_length=200)
    checks = serializers.BooleanField(default=False)


class ChosenFindingsSerializer(serializers.Serializer):
    findings = serializers.ListField(
        child=serializers.IntegerField(), required=False, write_only=True, help_text="Their ids. All by default."
    )


class LookCardsSerializer(ChosenFindingsSerializer):
    deck = id_field(required=False, help_text="The look's own by default.")
    added = serializers.IntegerField(read_only=True)


class LookCodeSerializer(ChosenFindingsSerializer):
    name = serializers.CharField(max_length=200, write_only=True)
    version = serializers.IntegerField(read_only=True)
    key = serializers.CharField(read_only=True)


class LookApi(ProjectApi):
    write_role = Role.EXPERT
    serializer_class: type[serializers.BaseSerializer] = DetectorRunSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return looks(self.member)


class NewLook(LookApi):
    @extend_schema(request=NewLookSerializer, responses={201: DetectorRunSerializer})
    def post(self, request: Request) -> Response:
        """Asks for a behaviour to be looked for. The answer is a detector run, which waits for an owner."""
        data = self.parse(NewLookSerializer)
        data["sample"] = chosen(self.project.samples, data.get("sample"), "sample")
        return self.show(actions.ask_to_look(actor=self.member, **data), status.HTTP_201_CREATED)


class LookApproval(LookApi):
    write_role = Role.OWNER

    @extend_schema(request=LookApprovalSerializer, responses={202: DetectorRunSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Sends the look's sample to a judge, as a job."""
        run, data = self.get_object(), self.parse(LookApprovalSerializer)
        run.model, run.checks = data["model"], data["checks"]
        return self.show(actions.approve_look(actor=self.member, run=run, cap=cap_from(data)), status.HTTP_202_ACCEPTED)


class LookCards(LookApi):
    serializer_class = LookCardsSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Makes cards of the findings."""
        run, data = self.get_object(), self.parse(LookCardsSerializer)
        deck = chosen(self.project.decks, data.get("deck"), "deck")
        deck, added = actions.make_cards(actor=self.member, run=run, chosen=data.get("findings"), deck=deck)
        return self.show({"deck": deck.pk, "added": added})


class LookCode(LookApi):
    serializer_class = LookCodeSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Adds the behaviour to the taxonomy's draft as a code, with findings as its examples."""
        run, data = self.get_object(), self.parse(LookCodeSerializer)
        draft, key = actions.draft_code(actor=self.member, run=run, chosen=data.get("findings"), name=data["name"])
        return self.show({"version": draft.pk, "key": key})
