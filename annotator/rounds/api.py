from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.labels.blindness import require_sight
from annotator.models import Mark, Round, RoundSession
from annotator.rounds import actions, exclusions, listing, raters, serializers
from annotator.rounds.calibration import calibration_scores, create_calibration
from annotator.rounds.cards import make_cards, may_see_authors, round_notes
from annotator.rounds.progress import round_progress
from annotator.rounds.queries import round_items, rounds_for
from workspace.models import Role
from workspace.projects.queries import people
from workspace.web.ids import all_chosen, chosen
from workspace.web.rest import ProjectApi


class RoundApi(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class: type = serializers.RoundSerializer

    def get_queryset(self) -> QuerySet[Any]:
        return rounds_for(self.member)

    def round(self) -> Round:
        return get_object_or_404(rounds_for(self.member), pk=self.kwargs["pk"])

    def with_objects(self, data: dict[str, Any]) -> dict[str, Any]:
        """The data with this project's objects in place of their ids."""
        project = self.project
        tables: dict[str, QuerySet[Any]] = {
            "rater": people(project),
            "version": project.taxonomy_versions.all(),
            "sample": project.samples.all(),
            "earlier_round": project.rounds.all(),
            "deck": project.decks.all(),
        }
        found = {
            name: chosen(tables[name], pk, name.replace("_", " ")) for name, pk in data.items() if name in tables and pk
        }
        if "raters" in data:
            found["raters"] = all_chosen(tables["rater"], data["raters"], "rater")
        return data | found


class RoundList(RoundApi, ListAPIView):
    """The project's rounds. An annotator gets those that they rate in or may join."""

    read_role = Role.ANNOTATOR

    @extend_schema(request=serializers.NewRoundSerializer, responses={201: serializers.RoundSerializer})
    def post(self, request: Request) -> Response:
        """Starts a round of labelling or open coding, and assigns its sessions."""
        data = self.with_objects(self.parse(serializers.NewRoundSerializer))
        return self.show(actions.create_round(project=self.project, actor=self.member, **data), status.HTTP_201_CREATED)


class CalibrationCreate(RoundApi):
    @extend_schema(request=serializers.NewCalibrationSerializer, responses={201: serializers.RoundSerializer})
    def post(self, request: Request) -> Response:
        """Starts a practice round on another round's gold answers."""
        data = self.with_objects(self.parse(serializers.NewCalibrationSerializer))
        return self.show(create_calibration(actor=self.member, **data), status.HTTP_201_CREATED)


class RoundDetail(RoundApi, RetrieveAPIView):
    """A round's settings."""

    read_role = Role.ANNOTATOR

    @extend_schema(request=serializers.RoundTextSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Changes its name and instructions."""
        actions.update_round(actor=self.member, round=self.round(), **self.parse(serializers.RoundTextSerializer))
        return self.show(self.round())

    def delete(self, request: Request, pk: int) -> Response:
        """Deletes a round in which nobody has saved anything."""
        actions.delete_round(actor=self.member, round=self.round())
        return Response(status=status.HTTP_204_NO_CONTENT)


class RoundClose(RoundApi):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Locks everyone's work, for good."""
        actions.close_round(actor=self.member, round=self.round())
        return self.show(self.round())


class RoundJoin(RoundApi):
    write_role = Role.ANNOTATOR

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Makes you a rater in a round that admits anyone."""
        raters.join_round(actor=self.member, round=self.round())
        return self.show(self.round())


class RoundFinish(RoundApi):
    write_role = Role.ANNOTATOR

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Locks your own work in the round, and hands back what you have not submitted."""
        raters.finish_round(actor=self.member, round=self.round())
        return self.show(self.round())


class ProgressApi(RoundApi):
    serializer_class = serializers.RoundProgressSerializer

    def progress(self) -> Response:
        return self.show(round_progress(self.round()))


class RoundRaters(ProgressApi):
    def get(self, request: Request, pk: int) -> Response:
        """The round's progress, and each rater's."""
        return self.progress()

    @extend_schema(request=serializers.RoundRaterChoiceSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Adds a rater, who gets a share of the sessions that nobody has opened."""
        round, data = self.round(), self.with_objects(self.parse(serializers.RoundRaterChoiceSerializer))
        raters.add_rater(actor=self.member, round=round, **data)
        return self.progress()


class RoundRaterRemove(ProgressApi):
    def delete(self, request: Request, pk: int, rater: int) -> Response:
        """Takes a rater off the round. What they submitted stays."""
        round = self.round()
        raters.remove_rater(actor=self.member, round=round, rater=get_object_or_404(round.raters, rater=rater).rater)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RoundEvenOut(ProgressApi):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Shares out the unopened sessions so that everyone has about as many left."""
        raters.even_out(actor=self.member, round=self.round())
        return self.progress()


class CalibrationScores(RoundApi):
    serializer_class = serializers.CalibrationScoreSerializer
    pagination_class = None

    @extend_schema(responses=serializers.CalibrationScoreSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """How often each rater of a calibration round gave the gold answer."""
        require_sight(self.member, round := self.round())
        scores = sorted(calibration_scores(round, self.member).items()) if round.is_calibration else []
        return Response([{"rater": rater, "agreed": agreed, "turns": turns} for rater, (agreed, turns) in scores])


@extend_schema(parameters=[serializers.RoundSessionViewSerializer])
class RoundSessions(RoundApi, ListAPIView):
    """A round's sessions, with who has each and how far they are."""

    serializer_class = serializers.RoundSessionSerializer

    def get_queryset(self) -> QuerySet[RoundSession]:
        return listing.round_sessions(self.round(), **self.parse(serializers.RoundSessionViewSerializer))


class SessionExclusion(RoundApi):
    serializer_class = serializers.ExclusionSerializer

    def post(self, request: Request, pk: int, item: int) -> Response:
        """Excludes a session, and puts the sample's next draw in its place."""
        found = get_object_or_404(round_items(self.member, pk), pk=item)
        data = self.parse(serializers.ExclusionSerializer)
        return self.show({"replacement": exclusions.exclude_session(actor=self.member, item=found, **data)})

    def delete(self, request: Request, pk: int, item: int) -> Response:
        """Undoes an exclusion."""
        exclusions.restore_session(actor=self.member, item=get_object_or_404(round_items(self.member, pk), pk=item))
        return Response(status=status.HTTP_204_NO_CONTENT)


class RoundNotes(RoundApi, ListAPIView):
    """The notes of open coding, or the faults that no code fits."""

    serializer_class = serializers.RoundNoteSerializer
    shows_authors = False

    def get_queryset(self) -> QuerySet[Mark]:
        require_sight(self.member, round := self.round())
        self.shows_authors = may_see_authors(self.member, round)
        return round_notes(round, self.member)

    def get_serializer_context(self) -> dict[str, Any]:
        return super().get_serializer_context() | {"shows_authors": self.shows_authors}


class RoundCards(RoundApi):
    serializer_class = serializers.RoundCardsSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Makes cards of a closed round's notes."""
        round, data = self.round(), self.with_objects(self.parse(serializers.RoundCardsSerializer))
        return self.show({"deck": make_cards(actor=self.member, round=round, **data).pk})
