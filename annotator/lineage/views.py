from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from annotator.lineage.queries import RoundLineage, outdated_rounds
from workspace.models import Member, Role
from workspace.web.access import project_page


@project_page(get=Role.EXPERT)
def lineage(request: HttpRequest, member: Member) -> HttpResponse:
    rounds = list(outdated_rounds(member))
    if not rounds:
        return render(request, "annotator/lineage/lineage.html")
    shown = RoundLineage(
        next((round for round in rounds if str(round.pk) == request.GET.get("round")), rounds[-1]), member
    )
    top_up = [("earlier_round", shown.round.pk), ("version", shown.version.pk)]
    context = {
        "rounds": rounds,
        "lineage": shown,
        "reviews": Paginator(shown.reviews, 100).get_page(request.GET.get("page")),
        "top_up": urlencode([*top_up, *(("code_keys", key) for key in shown.to_ask)]) if shown.to_ask else "",
    }
    return render(request, "annotator/lineage/lineage.html", context)
