from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.labels.blindness import may_read, require_sight
from annotator.models import Round
from annotator.rounds import actions, exclusions, listing, raters
from annotator.rounds.calibration import calibration_scores
from annotator.rounds.cards import make_cards, may_see_authors, round_notes
from annotator.rounds.forms import CardsForm, RoundTextForm
from annotator.rounds.progress import own_progress, round_progress
from annotator.rounds.queries import round_items, rounds_for
from ingest.sessions.queries import openings
from smellsort.errors import InputError
from workspace.models import Member, Role
from workspace.projects.queries import people
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


def _round(member: Member, pk: int) -> Round:
    return get_object_or_404(rounds_for(member), pk=pk)


def _tab(request: HttpRequest, member: Member, round: Round, name: str, **context: Any) -> HttpResponse:
    frame = {"round": round, "has_sight": may_read(member, round)}
    return render(request, f"annotator/rounds/{name}.html", frame | context)


def _back_to(round: Round, name: str = "round") -> HttpResponse:
    return redirect(project_url(name, round.project, round.pk))


@project_page(get=Role.ANNOTATOR)
def round_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, listing.rounds_with_counts(member), newest_first=True)
    return render(request, "annotator/rounds/list.html", {"page": page})


@project_page(get=Role.ANNOTATOR)
def round_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = _round(member, pk)
    seat = round.raters.filter(rater=member).first()
    context: dict[str, Any] = {"round": round, "seat": seat}
    if seat:
        context["done"], context["total"] = own_progress(member, round)
        context["page"] = page_of(request, listing.opened_sessions(member, round), newest_first=True, size=25)
        rows = context["page"].rows
        context["own_rows"] = list(zip(rows, openings([row.item.session for row in rows]), strict=True))
    if member.is_expert:
        context |= _oversight(member, round)
    return render(request, "annotator/rounds/round.html", context)


def _oversight(member: Member, round: Round) -> dict[str, Any]:
    progress, has_sight = round_progress(round), may_read(member, round)
    scores = calibration_scores(round, member) if round.is_calibration and has_sight else {}
    working = [row.rater.pk for row in progress.raters if not row.finished_at or row.rater.is_expert]
    return {
        "progress": progress,
        "rows": [(row, scores.get(row.rater.pk)) for row in progress.raters],
        "has_sight": has_sight,
        "note_count": round_notes(round, member).count() if has_sight else None,
        "candidates": people(member.project).exclude(pk__in=working),
    }


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def round_edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = _round(member, pk)
    form = RoundTextForm(initial={"name": round.name, "instructions": round.instructions}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.update_round(actor=member, round=round, **form.cleaned_data)
            return _back_to(round)
    return _tab(request, member, round, "edit", form=form)


@project_page(get=Role.EXPERT)
def round_sessions(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round, view = _round(member, pk), request.GET.get("view", "all")
    page = page_of(request, listing.round_sessions(round, view))
    return _tab(request, member, round, "sessions", page=page, view=view, views=listing.SESSION_VIEWS)


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def notes(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = _round(member, pk)
    require_sight(member, round)
    form = CardsForm(member, initial={"name": round.name}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            deck = make_cards(actor=member, round=round, **form.cleaned_data)
            return redirect(project_url("deck", member.project, deck.pk))
    found = round_notes(round, member)
    notes = {"page": page_of(request, found), "count": found.count(), "shows_authors": may_see_authors(member, round)}
    return _tab(request, member, round, "notes", form=form, **notes)


@project_page(post=Role.EXPERT)
def round_close(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = _round(member, pk)
    actions.close_round(actor=member, round=round)
    return _back_to(round, "round-notes" if round.is_open_coding else "round")


@project_page(post=Role.EXPERT)
def round_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_round(actor=member, round=_round(member, pk))
    return redirect(project_url("round-list", member.project))


@project_page(post=Role.EXPERT)
def round_even_out(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    raters.even_out(actor=member, round=(round := _round(member, pk)))
    messages.success(request, "The sessions that nobody has opened were shared out again.")
    return _back_to(round)


@project_page(post=Role.ANNOTATOR)
def round_join(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    raters.join_round(actor=member, round=(round := _round(member, pk)))
    return _back_to(round, "reader")


@project_page(post=Role.ANNOTATOR)
def round_finish(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    raters.finish_round(actor=member, round=(round := _round(member, pk)))
    return _back_to(round)


@project_page(post=Role.EXPERT)
def rater_add(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    round = _round(member, pk)
    rater = next((person for person in people(member.project) if str(person.pk) == request.POST.get("rater")), None)
    if rater is None:
        raise InputError("Choose a member of the project to add.")
    raters.add_rater(actor=member, round=round, rater=rater)
    return _back_to(round)


@project_page(post=Role.EXPERT)
def rater_remove(request: HttpRequest, member: Member, pk: int, rater: int) -> HttpResponse:
    round = _round(member, pk)
    raters.remove_rater(actor=member, round=round, rater=get_object_or_404(round.raters, rater=rater).rater)
    return _back_to(round)


@project_page(post=Role.EXPERT)
def session_exclude(request: HttpRequest, member: Member, pk: int, item: int) -> HttpResponse:
    found = get_object_or_404(round_items(member, pk), pk=item)
    replacement = exclusions.exclude_session(actor=member, item=found, reason=request.POST.get("reason", ""))
    outcome = (
        f"The next draw, {replacement.session.key}, takes its place." if replacement else "No draw is left for it."
    )
    messages.success(request, f"{found.session.key} is excluded. {outcome}")
    return _back_to(found.round, "round-sessions")


@project_page(post=Role.EXPERT)
def session_restore(request: HttpRequest, member: Member, pk: int, item: int) -> HttpResponse:
    found = get_object_or_404(round_items(member, pk), pk=item)
    exclusions.restore_session(actor=member, item=found)
    return _back_to(found.round, "round-sessions")
