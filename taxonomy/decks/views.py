from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from taxonomy.decks import actions
from taxonomy.decks.forms import DeckForm, DeckSettingsForm
from taxonomy.decks.queries import decks, iterations
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def deck_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeckForm(member.project, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            deck = actions.create_deck(project=member.project, actor=member, **form.cleaned_data)
            return redirect(project_url("card-add", member.project, deck.pk))
    return render(request, "taxonomy/decks/create.html", {"form": form})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def deck_settings(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    deck = get_object_or_404(decks(member.project), pk=pk)
    form = DeckSettingsForm(initial=vars(deck), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.update_deck(actor=member, deck=deck, **form.cleaned_data)
            return redirect(project_url("deck", member.project, deck.pk))
    return render(request, "taxonomy/decks/settings.html", {"deck": deck, "form": form})


@project_page(post=Role.EXPERT)
def deck_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_deck(actor=member, deck=get_object_or_404(decks(member.project), pk=pk))
    messages.success(request, "The deck is deleted.")
    return redirect(project_url("deck-list", member.project))


@project_page(post=Role.EXPERT)
def iteration_end(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    actions.end_iteration(actor=member, iteration=iteration)
    return redirect(project_url("deck", member.project, iteration.deck_id))
