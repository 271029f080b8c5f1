"""The list of rounds, and a round's queue."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.adjudication import actions
from annotator.adjudication.access import round_or_404
from annotator.adjudication.queue import Queue, Show, open_items, progress
from annotator.labels.blindness import labelling_rounds, rounds_in_sight
from annotator.labels.queries import code_names
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url


def queue_filter(request: HttpRequest) -> dict[str, str]:
    show = request.GET.get("show", "")
    return {"show": show if show in Show.values else Show.DISPUTED.value, "code": request.GET.get("code", "")}


@project_page(get=Role.EXPERT)
def round_list(request: HttpRequest, member: Member) -> HttpResponse:
    in_sight = set(rounds_in_sight(member))
    rows = [
        (round, progress(round, member) if round in in_sight else None) for round in labelling_rounds(member.project)
    ]
    return render(request, "annotator/adjudication/list.html", {"rows": rows[::-1]})


@project_page(get=Role.EXPERT)
def round_queue(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round, chosen = round_or_404(member, pk), queue_filter(request)
    queue = Queue(round, member)
    context = {
        "round": round,
        "progress": queue.progress(),
        "is_open": open_items(round).exists(),
        "is_model_only": queue.table.is_model_only,
        "names": (names := code_names(round)),
        "codes": names.items(),
        "tabs": Show.choices,
        "page": Paginator(queue.turns(**chosen), 50).get_page(request.GET.get("page")),
    }
    return render(request, "annotator/adjudication/queue.html", context | chosen)


@project_page(post=Role.EXPERT)
def open_round(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    opened = actions.open_adjudication(actor=member, round=round_or_404(member, pk))
    return _back(request, member, pk, f"Sessions opened for adjudication: {opened:,}.")


@project_page(post=Role.EXPERT)
def majority(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = round_or_404(member, pk)
    if "undo" in request.POST:
        outcome = f"Turns back in the queue: {actions.undo_majority(actor=member, round=round):,}."
    else:
        outcome = f"Turns settled by majority vote: {actions.settle_by_majority(actor=member, round=round):,}."
    return _back(request, member, pk, outcome)


def _back(request: HttpRequest, member: Member, pk: int, outcome: str) -> HttpResponse:
    messages.success(request, outcome)
    return redirect(project_url("adjudication", member.project, pk))
