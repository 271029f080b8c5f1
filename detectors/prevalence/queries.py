from django.db.models import QuerySet

from annotator.labels.blindness import rounds_in_sight
from annotator.models import Round
from workspace.models import Member


def countable_rounds(member: Member) -> QuerySet[Round]:
    return rounds_in_sight(member).select_related("sample").order_by("-pk")
