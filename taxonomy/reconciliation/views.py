from typing import Any
from uuid import uuid4

from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from smellsort.errors import InputError
from taxonomy.analysis.results import results_for
from taxonomy.board.layout import ASIDE, DISCARDED, Layout
from taxonomy.board.page import board_context
from taxonomy.board.queries import board_state
from taxonomy.decks.queries import iterations, turns_around
from taxonomy.models import Reconciliation
from taxonomy.reconciliation import actions
from taxonomy.reconciliation.codes import propose
from taxonomy.reconciliation.forms import CommentForm, FirstDraftForm, SettleForm, TaxonomyForm
from taxonomy.reconciliation.queries import (
    DRAFT_RULES,
    history_of,
    log,
    log_table,
    reconciliations,
    settled_cards,
    why_draft_is_locked,
)
from taxonomy.versions.queries import current_version
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


def _draft(member: Member, pk: int) -> Reconciliation:
    return get_object_or_404(reconciliations(member.project), pk=pk)


def _render(request: HttpRequest, draft: Reconciliation, page: str, context: dict[str, Any]) -> HttpResponse:
    common = {"draft": draft, "iteration": draft.iteration, "deck": draft.iteration.deck, "tab": page}
    return render(request, f"taxonomy/reconciliation/{page}.html", common | context)


def _offer_again(form: Form, field: str, draft: Reconciliation) -> None:
    """Keeps what was typed, with the present revision: the page that shows a refusal also shows what has changed."""
    form.data = {name: form.data.get(name) for name in form.fields} | {field: draft.board.revision}


@project_page(post=Role.EXPERT)
def draft_start(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    form = FirstDraftForm(request.POST)
    if not form.is_valid():
        raise InputError("The numbers of clusters and of categories must be whole numbers from 1 up.")
    draft = actions.start_reconciliation(actor=member, iteration=iteration, **form.cleaned_data)
    return redirect(project_url("draft", member.project, draft.pk))


@project_page(get=Role.EXPERT)
def draft_board(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = _draft(member, pk)
    state = board_state(draft.board, why_draft_is_locked(draft))
    url = project_url("api:draft", member.project, draft.pk)
    context = board_context(member, draft.board, DRAFT_RULES, state, url)
    context["board"]["urls"]["context"] = project_url("draft-card-context", member.project, draft.pk, 0)
    return _render(request, draft, "board", context)


@project_page(get=Role.EXPERT)
def draft_card_context(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    draft = _draft(member, pk)
    card = get_object_or_404(draft.iteration.cards(), number=number)
    placements = results_for(member, draft.iteration).placements(card)
    return _render(request, draft, "context", {"card": card, "turns": turns_around(card), "placements": placements})


@project_page(get=Role.EXPERT)
def draft_contested(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = _draft(member, pk)
    layout, settled = Layout.from_json(draft.board.layout), settled_cards(draft)
    rows = [
        (card, dispute, layout.name_of(layout.place_of(card.number)), card.number in settled)
        for card, dispute in results_for(member, draft.iteration).to_decide(draft.clusters)
    ]
    waiting = [card for card, _, _, is_settled in rows if not is_settled]
    return _render(request, draft, "contested", {"rows": rows, "waiting": waiting, "done": len(rows) - len(waiting)})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def draft_card(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    draft = _draft(member, pk)
    card = get_object_or_404(draft.iteration.cards(), number=number)
    results, settled = results_for(member, draft.iteration), settled_cards(draft)
    queue = [each.number for each, _ in results.to_decide(draft.clusters)]
    at = queue.index(number) + 1 if number in queue else 0
    later = [each for each in queue[at:] + queue[:at] if each not in settled and each != number]
    onward = project_url("draft-card" if later else "draft-contested", member.project, draft.pk, *later[:1])
    layout = Layout.from_json(draft.board.layout)
    initial = {"to": layout.place_of(number), "key": uuid4().hex, "base": draft.board.revision}
    form = SettleForm(layout, initial=initial, **posted(request))
    if form.is_valid():
        decision = dict(form.cleaned_data)
        steps = [{"do": "settle", "cards": [number], "to": decision.pop("to")}]
        with errors_shown_on(form):
            actions.change_draft(actor=member, draft=draft, steps=steps, **decision)
            return redirect(onward)
        _offer_again(form, "base", draft)
    context = {
        "card": card,
        "turns": turns_around(card),
        "placements": results.placements(card),
        "place": layout.name_of(layout.place_of(number)),
        "is_settled": number in settled,
        "left": len(later),
        "onward": onward,
        "form": form,
        "history": history_of(draft, card),
        "comments": draft.comments.filter(card=card).select_related("author"),
        "comment_form": CommentForm(initial={"card": number}),
    }
    return _render(request, draft, "card", context)


@project_page(post=Role.EXPERT)
def draft_comment(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = _draft(member, pk)
    form = CommentForm(request.POST)
    if not form.is_valid():
        raise InputError("A comment has 1 to 5,000 characters.")
    number = form.cleaned_data["card"]
    card = get_object_or_404(draft.iteration.cards(), number=number) if number else None
    actions.add_comment(actor=member, draft=draft, text=form.cleaned_data["text"], card=card)
    if card:
        return redirect(project_url("draft-card", member.project, draft.pk, card.number))
    return redirect(project_url("draft-log", member.project, draft.pk))


@project_page(get=Role.EXPERT)
def draft_log(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = _draft(member, pk)
    context = {
        "page": page_of(request, log(draft), newest_first=True),
        "comments": draft.comments.select_related("author", "card"),
        "comment_form": CommentForm(),
        "others": draft.iteration.reconciliations.exclude(pk=draft.pk),
    }
    return _render(request, draft, "log", context)


@project_page(get=Role.EXPERT)
def draft_log_file(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    draft = _draft(member, pk)
    return download(log_table(draft), f"{draft.iteration} log.csv")


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def draft_publish(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    draft = _draft(member, pk)
    iteration = draft.iteration
    name = (iteration.version or current_version(member.project) or iteration.deck).name
    form = TaxonomyForm(initial={"name": name, "revision": draft.board.revision}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            version = actions.make_taxonomy(actor=member, draft=draft, publish=False, **form.cleaned_data)
            page = "version-publish" if "publish" in request.POST else "version"
            return redirect(project_url(page, member.project, version.pk))
        draft = _draft(member, pk)
        _offer_again(form, "revision", draft)
    layout = Layout.from_json(draft.board.layout)
    proposal = propose(iteration, layout, name)
    contested = {card.number for card, _ in results_for(member, iteration).to_decide(draft.clusters)}
    context = {
        "form": form,
        "codes": [(proposal.book.path(code.key), code, len(proposal.cards[code.key])) for code in proposal.book.codes],
        "unsorted": iteration.cards().count() - len(layout.places),
        "left_out": len(layout.cards_in(ASIDE)) + len(layout.cards_in(DISCARDED)),
        "unsettled": len(contested - settled_cards(draft)),
        "current": current_version(member.project),
    }
    return _render(request, draft, "publish", context)
