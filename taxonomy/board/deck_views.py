"""The pages of a deck that show its sorts, or import them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from smellsort.cardsort.exchange import KARDSORT_COLUMNS, LONG_COLUMNS
from taxonomy.board.actions import earlier_sort
from taxonomy.board.imports import delete_imported_sorts, import_file
from taxonomy.board.model_sorts import model_sort_jobs, plan_model_sort, start_model_sort
from taxonomy.board.queries import is_blind, own_sorts, own_state, progress, unfinished_sorters
from taxonomy.decks import actions
from taxonomy.decks.forms import IterationForm, SortsFileForm
from taxonomy.decks.queries import current_iteration, decks, iterations, may_manage, waiting_cards
from taxonomy.models import Iteration, Sort
from workspace.endpoints.forms import Consent, ModelField
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted, posted_count
from workspace.web.navigation import project_url
from workspace.web.table_preview import chosen_columns, table_preview


@project_page(get=Role.ANNOTATOR)
def deck_list(request: HttpRequest, member: Member) -> HttpResponse:
    rows = []
    for deck in decks(member.project).annotate(card_count=Count("cards")).order_by("-pk"):
        iteration = current_iteration(deck)
        submitted = iteration.sorts.filter(state=Sort.State.SUBMITTED).count()
        rows.append({"deck": deck, "iteration": iteration, "submitted": submitted, "own": own_state(member, iteration)})
    return render(request, "taxonomy/decks/list.html", {"rows": rows})


@project_page(get=Role.ANNOTATOR)
def deck_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    deck = get_object_or_404(decks(member.project), pk=pk)
    present, *earlier = (_summary(member, each) for each in deck.iterations.select_related("version").reverse())
    context = {
        "deck": deck,
        "present": present,
        "earlier": earlier,
        "waiting": waiting_cards(deck).count(),
        "can_carry_over": earlier_sort(member, present["iteration"]) is not None,
        "may_manage": may_manage(member, deck),
        "job": model_sort_jobs(present["iteration"]).order_by("pk").last(),
    }
    return render(request, "taxonomy/decks/deck.html", context)


def _summary(member: Member, iteration: Iteration) -> dict[str, Any]:
    return {
        "iteration": iteration,
        "cards": iteration.cards().count(),
        "own": own_state(member, iteration),
        "sort": own_sorts(member).filter(iteration=iteration).first(),
        "submitted": iteration.sorts.filter(state=Sort.State.SUBMITTED).count(),
        "sorters": progress(iteration) if member.is_expert else [],
        "imported": iteration.sorts.filter(is_imported=True).count(),
        "draft": None if is_blind(member, iteration) else iteration.reconciliations.last(),
    }


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def iteration_create(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    deck = get_object_or_404(decks(member.project), pk=pk)
    form = IterationForm(member.project, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.start_iteration(actor=member, deck=deck, after=posted_count(request, "after"), **form.cleaned_data)
            return redirect(project_url("deck", member.project, deck.pk))
    present = current_iteration(deck)
    context = {"deck": deck, "form": form, "iteration": present, "waiting": waiting_cards(deck).count()}
    return render(request, "taxonomy/decks/iteration.html", context | {"unfinished": unfinished_sorters(present)})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def sort_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    form, is_preview = SortsFileForm(**posted(request)), "HX-Request" in request.headers
    if form.is_valid():
        with errors_shown_on(form):
            mapping = chosen_columns(request.POST, LONG_COLUMNS)
            done = import_file(
                actor=member, iteration=iteration, mapping=mapping, preview=is_preview, **form.cleaned_data
            )
            if is_preview:
                return render(request, "taxonomy/decks/import_outcome.html", {"done": done})
            messages.success(request, f"Sorts imported: {len(done.sorts):,}.")
            for warning in done.warnings:
                messages.warning(request, warning)
            return redirect(project_url("deck", member.project, iteration.deck_id))
    page = "components/form_errors.html" if is_preview else "taxonomy/decks/import.html"
    return render(request, page, {"deck": iteration.deck, "iteration": iteration, "form": form})


class ModelSortForm(forms.Form):
    model = ModelField(label="Sorter")


@project_page(get=Role.OWNER, post=Role.OWNER)
def model_sort_create(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    form, consent = ModelSortForm(**posted(request)), Consent(request)
    if form.is_valid():
        with errors_shown_on(form):
            model = form.cleaned_data["model"]
            if consent.covers(plan_model_sort(iteration, model)):
                return redirect(start_model_sort(actor=member, iteration=iteration, model=model, cap=consent.cap).page)
    return render(request, "taxonomy/decks/model_sort.html", {"deck": iteration.deck, "form": form, "consent": consent})


@project_page(post=Role.EXPERT)
def sort_import_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    delete_imported_sorts(actor=member, iteration=iteration)
    return redirect(project_url("deck", member.project, iteration.deck_id))


@project_page(post=Role.EXPERT)
def sort_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return table_preview(request, KARDSORT_COLUMNS, LONG_COLUMNS)
