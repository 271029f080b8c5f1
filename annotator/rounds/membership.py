"""Follows changes to a project's members."""

from django.db import transaction
from django.dispatch import receiver

from annotator.labels.blindness import blind_rounds
from annotator.rounds.assigning import deal_again
from annotator.rounds.locks import hold_round
from annotator.rounds.raters import remove_rater
from workspace.models import Member
from workspace.projects.actions import member_changed


@receiver(member_changed)
@transaction.atomic
def reassign_work(member: Member, **_: object) -> None:
    """Reassigns the work of someone who has left, or who now lists other languages."""
    for round in blind_rounds(member).order_by("pk"):
        if member.is_active and member.user_id:
            deal_again(hold_round(round.pk))
        else:
            remove_rater(actor=None, round=round, rater=member)
