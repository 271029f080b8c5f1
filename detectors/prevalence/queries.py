from django.db.models import QuerySet

from annotator.models import Round
from annotator.rounds.blindness import readable_rounds
from workspace.models import Member


def countable_rounds(member: Member) -> QuerySet[Round]:
    rounds = readable_rounds(member.project, member).filter(version__isnull=False, is_calibration=False)
    return rounds.select_related("sample", "version").order_by("-pk")
