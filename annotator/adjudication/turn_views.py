"""The page on which an expert decides one turn."""

from typing import Any

from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode

from annotator.adjudication import actions
from annotator.adjudication.access import comments_on, earlier_verdicts, item_or_404, turn_or_404
from annotator.adjudication.forms import CommentForm, ExampleForm, VerdictForm
from annotator.adjudication.queue import neighbour
from annotator.adjudication.views import queue_filter
from annotator.labels.queries import code_names
from annotator.labels.states import TurnState
from annotator.models import Verdict
from smellsort.errors import InputError
from taxonomy.versions.queries import codebook_of
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def turn(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    state = turn_or_404(member, pk, number)
    form = VerdictForm(state, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            verdict = actions.give_verdict(actor=member, item=state.item, number=number, **form.cleaned_data)
            return _step(request, member, state, decided=verdict.pk)
    context = {
        "state": state,
        "round": state.item.round,
        "names": code_names(state.item.round),
        "form": form,
        "codes": _code_rows(state, form["code_keys"].value() or []),
        "comment_form": CommentForm(),
        "comments": comments_on(state),
        "earlier_verdicts": earlier_verdicts(state),
        "decided": _just_decided(request, state),
        "filter": urlencode(queue_filter(request)),
    }
    return render(request, "annotator/adjudication/turn.html", context | _chat(state))


@project_page(get=Role.EXPERT)
def turn_text(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    shown = get_object_or_404(item_or_404(member, pk).session.conversation.turns, number=number)
    return render(request, "annotator/adjudication/text.html", {"turn": shown})


@project_page(get=Role.EXPERT)
def step(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    return _step(request, member, turn_or_404(member, pk, number), backwards="back" in request.GET)


@project_page(post=Role.EXPERT)
def withdraw(request: HttpRequest, member: Member, pk: int, number: int, verdict: int) -> HttpResponse:
    state = turn_or_404(member, pk, number)
    actions.withdraw_verdict(actor=member, item=state.item, number=number, verdict_id=verdict)
    return _go_to(request, member, state)


@project_page(post=Role.EXPERT)
def comment(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    """Answers with the discussion alone, so that a verdict half entered stays as it is."""
    state, form = turn_or_404(member, pk, number), CommentForm(request.POST)
    if form.is_valid():
        with errors_shown_on(form):
            actions.add_comment(actor=member, item=state.item, number=number, text=form.cleaned_data["text"])
            form = CommentForm()
    context = {"state": state, "comments": comments_on(state), "comment_form": form}
    return render(request, "annotator/adjudication/discussion.html", context)


@project_page(post=Role.EXPERT)
def example(request: HttpRequest, member: Member, pk: int, number: int) -> HttpResponse:
    state, form = turn_or_404(member, pk, number), ExampleForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose a code, and keep the example's text short.")
    draft = actions.make_example(actor=member, item=state.item, number=number, **form.cleaned_data)
    messages.success(request, f"Added to {draft}. Raters see it once that version is published.")
    return _go_to(request, member, state)


def _step(
    request: HttpRequest, member: Member, here: TurnState, *, backwards: bool = False, **more: int
) -> HttpResponse:
    if there := neighbour(here, member, backwards=backwards, **queue_filter(request)):
        return _go_to(request, member, there, **more)
    messages.success(request, f"{'The verdict is saved. ' if more else ''}No other turn is in this list.")
    return redirect(
        f"{project_url('adjudication', member.project, here.item.round_id)}?{urlencode(queue_filter(request))}"
    )


def _go_to(request: HttpRequest, member: Member, state: TurnState, **more: int) -> HttpResponse:
    page = project_url("adjudication-turn", member.project, state.item.pk, state.number)
    return redirect(f"{page}?{urlencode([*queue_filter(request).items(), *more.items()])}")


def _just_decided(request: HttpRequest, state: TurnState) -> Verdict | None:
    pk = request.GET.get("decided", "")
    return (
        Verdict.objects.filter(item__round=state.item.round_id, pk=pk).first()
        if pk.isdecimal() and len(pk) < 19
        else None
    )


def _code_rows(state: TurnState, ticked: list[str]) -> list[dict[str, Any]]:
    version = state.item.round.version
    codes = [code for code in codebook_of(version).labels if code.key in state.code_keys] if version else []
    asked = {key: question for question in state.questions for key in question.codes}
    return [
        {
            "code": code,
            "question": asked.get(code.key),
            "votes": state.votes(code.key),
            "is_disputed": code.key in state.disputed,
            "is_ticked": code.key in ticked,
        }
        for code in codes
    ]


def _chat(state: TurnState) -> dict[str, Any]:
    """The turn, and the rest of its session folded. A turn that a mark points at comes unfolded."""
    marks = [mark for answer in (*state.answers, *state.set_aside) for mark in answer.marks]
    cited = {mark.earlier_turn.number for mark in marks if mark.earlier_turn}
    conversation = state.item.session.conversation
    numbers = {*state.item.session.turn_numbers, *cited}
    if state.item.round.is_imported:
        # Its session is only the labelled turns, but the raters read the whole conversation.
        numbers.update(range(1, conversation.turn_count + 1))
    whole = {turn.number: turn for turn in conversation.turns.filter(number__in={state.number, *cited})}
    starts = conversation.turns.filter(number__in=numbers).values_list("number", Left("prompt", 140))
    others = [{"number": number, "start": start, "turn": whole.get(number)} for number, start in starts]
    return {
        "marks": marks,
        "turn": whole[state.number],
        "before": [other for other in others if other["number"] < state.number],
        "after": [other for other in others if other["number"] > state.number],
    }
