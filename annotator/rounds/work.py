from django.db.models import Max

from annotator.labels.blindness import blind_rounds
from annotator.models import Round
from annotator.rounds.progress import own_progress
from annotator.rounds.queries import own_assignments, rounds_to_join
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def waiting_for(member: Member) -> list[Work]:
    """The rounds that the member has not finished, then those that they could join."""
    rating = [_rating(member, round) for round in blind_rounds(member).order_by("pk")]
    return [*rating, *(_invitation(member, round) for round in rounds_to_join(member).order_by("pk"))]


def _rating(member: Member, round: Round) -> Work:
    last_active = own_assignments(member).filter(item__round=round).aggregate(last=Max("saved_at"))["last"]
    url = project_url("reader", member.project, round.pk)
    return Work(round.kind, round.name, url, *own_progress(member, round), "sessions", last_active)


def _invitation(member: Member, round: Round) -> Work:
    sessions = round.items.filter(excluded_reason="", locked_at=None).count()
    return Work(round.kind, round.name, project_url("round", member.project, round.pk), 0, sessions, "sessions")
