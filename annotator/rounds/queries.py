from django.db.models import Q, QuerySet

from annotator.models import Assignment, Round, RoundRater, RoundSession
from workspace.models import Member


def rounds_for(member: Member) -> QuerySet[Round]:
    """The rounds that the member may know of. Whether they may see labels is for `blindness` to say."""
    rounds = member.project.rounds.select_related("version")
    if member.is_expert:
        return rounds
    seats = RoundRater.objects.filter(rater=member)
    return rounds.filter(Q(pk__in=seats.values("round_id")) | Q(admits_anyone=True, closed_at=None))


def own_assignments(member: Member | int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(rater=member)


def queue(member: Member | int, round: Round | int) -> QuerySet[Assignment]:
    """What the member has still to do in the round, in order."""
    waiting = own_assignments(member).filter(state=Assignment.State.OPEN, item__round=round, item__locked_at=None)
    return waiting.filter(item__round__closed_at=None).order_by("item_id")


def unsent_revisions(member: Member, round: Round) -> QuerySet[Assignment]:
    """Submitted sessions that the member has changed since, and could still submit again."""
    revised = own_assignments(member).filter(state=Assignment.State.SUBMITTED, item__round=round, draft__isnull=False)
    return revised.filter(item__round__closed_at=None, item__locked_at=None, item__excluded_reason="")


def rounds_to_join(member: Member) -> QuerySet[Round]:
    return member.project.rounds.filter(admits_anyone=True, closed_at=None).exclude(raters__rater=member)


def round_items(member: Member, round_id: int) -> QuerySet[RoundSession]:
    return RoundSession.objects.filter(round=round_id, round__project=member.project)
