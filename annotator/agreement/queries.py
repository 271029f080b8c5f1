from collections.abc import Collection

from django.http import Http404

from annotator.agreement.figures import Basis, RoundAgreement
from annotator.labels.blindness import require_sight, rounds_in_sight
from workspace.models import Member


def agreement_of(member: Member, round_ids: Collection[int], basis: str = "") -> RoundAgreement:
    """With no ids, every labelling round that the member may read."""
    rounds = list(
        member.project.rounds.filter(pk__in=round_ids).order_by("pk") if round_ids else rounds_in_sight(member)
    )
    if len(rounds) < len(set(round_ids)):
        raise Http404
    for round in rounds:
        require_sight(member, round)
    return RoundAgreement(rounds, member, Basis(basis) if basis else None)
