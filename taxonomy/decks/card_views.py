from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from taxonomy.decks import actions
from taxonomy.decks.forms import CardTableForm, SampleCardsForm
from taxonomy.decks.queries import cards, current_iteration, decks, turns_around
from taxonomy.decks.sources import CARD_COLUMNS, cards_from_sample, cards_from_table
from taxonomy.models import Deck
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of
from workspace.web.table_preview import chosen_columns, table_preview


@project_page(get=Role.ANNOTATOR)
def card_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    deck = get_object_or_404(decks(member.project), pk=pk)
    context = {"deck": deck, "page": page_of(request, deck.cards.all()), "iteration": current_iteration(deck)}
    return render(request, "taxonomy/decks/cards.html", context)


@project_page(get=Role.ANNOTATOR)
def card_page(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    return render(request, "taxonomy/decks/card.html", _in_context(member, pk, number))


@project_page(get=Role.ANNOTATOR)
def card_context(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    return render(request, "taxonomy/decks/context.html", _in_context(member, pk, number))


def _in_context(member: Member, deck: int, number: int) -> dict[str, Any]:
    card = get_object_or_404(cards(member.project), deck=deck, number=number)
    return {"deck": card.deck, "card": card, "turns": turns_around(card)}


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def card_add(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    deck = get_object_or_404(decks(member.project), pk=pk)
    is_sample = "sample" in request.POST
    sample_form = SampleCardsForm(member.project, **(posted(request) if is_sample else {}))
    table_form = CardTableForm(**({} if is_sample else posted(request)))
    if sample_form.is_valid():
        with errors_shown_on(sample_form):
            return _add(request, member, deck, cards_from_sample(sample_form.cleaned_data["sample"]))
    if table_form.is_valid():
        with errors_shown_on(table_form):
            file, mapping = table_form.cleaned_data["file"], chosen_columns(request.POST, CARD_COLUMNS)
            return _add(request, member, deck, cards_from_table(member.project, file, mapping))
    context = {"deck": deck, "iteration": current_iteration(deck), "sample_form": sample_form, "table_form": table_form}
    return render(request, "taxonomy/decks/add.html", context | {"has_samples": member.project.samples.exists()})


def _add(request: HttpRequest, member: Member, deck: Deck, offered: list[actions.NewCard]) -> HttpResponse:
    added = len(actions.add_cards(actor=member, deck=deck, cards=offered))
    known = f" The deck had the other {len(offered) - added:,} already." if added < len(offered) else ""
    messages.success(request, f"Cards added: {added:,}.{known}")
    return redirect(project_url("deck", member.project, deck.pk))


@project_page(post=Role.EXPERT)
def card_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return table_preview(request, CARD_COLUMNS)
