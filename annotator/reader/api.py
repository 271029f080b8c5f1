from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotator.models import Assignment
from annotator.reader import actions, content, serializers
from annotator.reader.lookups import own_assignment
from annotator.rounds.queries import own_assignments, rounds_for
from ingest.explore.file_history import FileHistorySerializer, FileQuerySerializer, file_history
from workspace.models import Role
from workspace.web.rest import ProjectApi


class AssignmentApi(ProjectApi):
    """Reaches only the member's own assignments, whatever their role."""

    read_role = write_role = Role.ANNOTATOR
    serializer_class: type = serializers.StandingSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        return own_assignments(self.member).select_related("item")

    def get_object(self) -> Assignment:
        if assignment := own_assignment(self.member, self.kwargs["pk"]):
            return assignment
        raise Http404

    def parse(self, serializer: type, *, partial: bool = False) -> dict[str, Any]:
        if self.request.method in ("POST", "PUT") and isinstance(self.request.data, dict):
            return dict(_shared(serializer).run_validation(self.request.data))
        return super().parse(serializer, partial=partial)

    def show(self, instance: object, status: int = status.HTTP_200_OK) -> Response:
        return Response(_shared(self.serializer_class).to_representation(instance), status=status)


@cache
def _shared(serializer: type[Serializer]) -> Serializer:
    """These need no context, and copying their fields for each request takes longer than using them."""
    return serializer()


class OwnAssignmentList(AssignmentApi, ListAPIView):
    """Your sessions in a round."""

    serializer_class = serializers.OwnAssignmentSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        round = get_object_or_404(rounds_for(self.member), pk=self.kwargs["pk"])
        return super().get_queryset().filter(item__round=round).select_related("item__session")


class NextAssignment(AssignmentApi):
    serializer_class = serializers.AssignedSessionSerializer

    @extend_schema(request=serializers.NextSessionSerializer, responses={200: serializer_class, 204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Takes your next session in a round. Answers 204 when none is left."""
        given = self.parse(serializers.NextSessionSerializer)
        assignment = actions.take_next(actor=self.member, round=min(pk, serializers.LARGEST), **given)
        if assignment is None:
            get_object_or_404(rounds_for(self.member), pk=pk)
            return Response(status=status.HTTP_204_NO_CONTENT)
        return self.show(content.session_content(assignment))


class AssignmentDetail(AssignmentApi):
    serializer_class = serializers.AssignedSessionSerializer

    def get(self, request: Request, pk: int) -> Response:
        """One of your sessions, with your answer and its history."""
        assignment = self.get_object()
        if not actions.take(assignment=assignment):
            raise Http404
        return self.show(content.session_content(assignment))


class AssignmentDraft(AssignmentApi):
    @extend_schema(request=serializers.SessionAnswerSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Saves your answer without submitting it."""
        assignment, data = self.get_object(), self.parse(serializers.SessionAnswerSerializer)
        return self.show(content.standing(actions.save_draft(actor=self.member, assignment=assignment, **data)))


class AssignmentSubmit(AssignmentApi):
    @extend_schema(request=serializers.SessionAnswerSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Submits or revises your answer. Sending it twice stores it once."""
        assignment, data = self.get_object(), self.parse(serializers.SessionAnswerSerializer)
        return self.show(content.standing(actions.submit(actor=self.member, assignment=assignment, **data)))


class AssignmentSkip(AssignmentApi):
    @extend_schema(request=serializers.SkipSessionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Passes the session on to another rater."""
        assignment, data = self.get_object(), self.parse(serializers.SkipSessionSerializer)
        return self.show(content.standing(actions.skip(actor=self.member, assignment=assignment, **data)))


class AssignmentTurn(AssignmentApi):
    serializer_class = serializers.RenderedTurnSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        """One turn of your session, with its code coloured."""
        turn = get_object_or_404(self.get_object().item.session.turns(), number=number)
        return self.show({"html": content.turns_html([turn.as_chat()])})


class AssignmentDiff(AssignmentApi):
    serializer_class = serializers.CodeDiffSerializer

    @extend_schema(parameters=[serializers.CodePlaceSerializer])
    def get(self, request: Request, pk: int) -> Response:
        """A block of code against its most similar earlier version, or the most similar in a chosen turn."""
        turns = content.session_turns(self.get_object())
        return self.show(content.code_diff(turns, **self.parse(serializers.CodePlaceSerializer)))


class AssignmentFiles(AssignmentApi):
    serializer_class = FileHistorySerializer

    @extend_schema(parameters=[FileQuerySerializer])
    def get(self, request: Request, pk: int) -> Response:
        """The history of a file that your session edits."""
        return self.show(file_history(content.session_turns(self.get_object()), **self.parse(FileQuerySerializer)))
