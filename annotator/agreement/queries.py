from collections.abc import Collection

from django.db.models import QuerySet
from django.http import Http404

from annotator.agreement.figures import Basis, RoundAgreement
from annotator.models import Round
from annotator.rounds.blindness import readable_rounds, require_sight
from workspace.models import Member, Project


def labelling_rounds(project: Project) -> QuerySet[Round]:
    """The rounds that have agreement and adjudication: neither open coding nor calibration. The oldest first."""
    return project.rounds.filter(version__isnull=False, is_calibration=False).select_related("version").order_by("pk")


def rounds_in_sight(member: Member) -> QuerySet[Round]:
    return labelling_rounds(member.project).filter(pk__in=readable_rounds(member.project, member).values("pk"))


def agreement_of(member: Member, round_ids: Collection[int], basis: str = "") -> RoundAgreement:
    """With no ids, every labelling round that the member may read."""
    rounds = list(
        member.project.rounds.filter(pk__in=round_ids).order_by("pk") if round_ids else rounds_in_sight(member)
    )
    if len(rounds) < len(set(round_ids)):
        raise Http404
    for round in rounds:
        require_sight(member, round)
    return RoundAgreement(rounds, Basis(basis) if basis else None)
