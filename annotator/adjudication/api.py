from django.core.paginator import Paginator
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.adjudication import actions, serializers
from annotator.adjudication.access import comments_on, earlier_verdicts, item_or_404, round_or_404, turn_or_404
from annotator.adjudication.queue import Queue as RoundQueue
from annotator.adjudication.queue import progress
from workspace.models import Role
from workspace.web.rest import ProjectApi


class AdjudicationApi(ProjectApi):
    read_role = write_role = Role.EXPERT


class RoundAdjudication(AdjudicationApi):
    serializer_class = serializers.AdjudicationProgressSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How many of a round's turns are settled, and how."""
        return self.show(progress(round_or_404(self.member, pk), self.member))

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Opens adjudication on the sessions that are rated in full, which locks the raters' work on them."""
        round = round_or_404(self.member, pk)
        actions.open_adjudication(actor=self.member, round=round)
        return self.show(progress(round, self.member))


class Majority(AdjudicationApi):
    serializer_class = serializers.AdjudicationProgressSerializer

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Settles by majority vote each waiting turn that has no tie."""
        round = round_or_404(self.member, pk)
        actions.settle_by_majority(actor=self.member, round=round)
        return self.show(progress(round, self.member))

    def delete(self, request: Request, pk: int) -> Response:
        """Puts the turns that a vote settled back in the queue."""
        actions.undo_majority(actor=self.member, round=round_or_404(self.member, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Queue(AdjudicationApi):
    serializer_class = serializers.TurnPageSerializer

    @extend_schema(parameters=[serializers.QueueQuerySerializer])
    def get(self, request: Request, pk: int) -> Response:
        """The turns that are open for adjudication, 100 to a page."""
        round, query = round_or_404(self.member, pk), self.parse(serializers.QueueQuerySerializer)
        turns = RoundQueue(round, self.member).turns(query["show"], query["code"])
        return self.show(Paginator(turns, 100).get_page(query["page"]))


class DiscussedTurn(AdjudicationApi):
    serializer_class = serializers.DiscussedTurnSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        """A turn's answers, its discussion and its verdicts."""
        state = turn_or_404(self.member, pk, number)
        return self.show({"turn": state, "comments": comments_on(state), "earlier_verdicts": earlier_verdicts(state)})


class GiveVerdict(AdjudicationApi):
    serializer_class = serializers.VerdictSerializer

    @extend_schema(request=serializers.NewVerdictSerializer)
    def put(self, request: Request, pk: int, number: int) -> Response:
        """Decides a turn. It answers 409 if another expert has decided it since you read it."""
        item = turn_or_404(self.member, pk, number).item
        data = self.parse(serializers.NewVerdictSerializer)
        return self.show(actions.give_verdict(actor=self.member, item=item, number=number, **data))


class WithdrawVerdict(AdjudicationApi):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, number: int, verdict: int) -> Response:
        """Takes the standing verdict back. It stays in the turn's history."""
        item = turn_or_404(self.member, pk, number).item
        actions.withdraw_verdict(actor=self.member, item=item, number=number, verdict_id=verdict)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Comments(AdjudicationApi):
    serializer_class = serializers.TurnCommentSerializer

    @extend_schema(responses={201: serializers.TurnCommentSerializer})
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Adds to a turn's discussion."""
        item, text = item_or_404(self.member, pk), self.parse(self.serializer_class)["text"]
        comment = actions.add_comment(actor=self.member, item=item, number=number, text=text)
        return self.show(comment, status.HTTP_201_CREATED)


class Example(AdjudicationApi):
    serializer_class = serializers.VerdictExampleSerializer

    def post(self, request: Request, pk: int, number: int) -> Response:
        """Adds the verdict to the taxonomy's next draft, as an example or a counter-example of a code."""
        item, data = item_or_404(self.member, pk), self.parse(self.serializer_class)
        return self.show(actions.make_example(actor=self.member, item=item, number=number, **data))
