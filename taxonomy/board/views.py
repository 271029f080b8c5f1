from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from taxonomy.board import actions
from taxonomy.board.page import board_context
from taxonomy.board.queries import board_state, own_sorts, sort_rules, why_sort_is_locked
from taxonomy.decks.queries import iterations
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url


class SeenRevisionForm(forms.Form):
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)


@project_page(post=Role.ANNOTATOR)
def sort_start(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    sort = actions.start_sort(actor=member, iteration=iteration, carry_over="carry_over" in request.POST)
    return redirect(project_url("sort", member.project, sort.pk))


@project_page(get=Role.ANNOTATOR)
def sort_board(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    sort = get_object_or_404(own_sorts(member), pk=pk)
    state = board_state(sort.board, why_sort_is_locked(sort))
    url = project_url("api:sort", member.project, sort.pk)
    context = board_context(member, sort.board, sort_rules(sort.iteration), state, url)
    return render(request, "taxonomy/board/sort.html", context | {"sort": sort})


@project_page(post=Role.ANNOTATOR)
def sort_submit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    sort = get_object_or_404(own_sorts(member), pk=pk)
    form = SeenRevisionForm(request.POST)
    actions.submit_sort(actor=member, sort=sort, revision=form.cleaned_data["revision"] if form.is_valid() else -1)
    messages.success(request, "Your sort is submitted.")
    return redirect(project_url("deck", member.project, sort.iteration.deck_id))


@project_page(post=Role.EXPERT)
def sort_decline(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    actions.decline_to_sort(actor=member, iteration=iteration)
    return redirect(project_url("sort-agreement", member.project, iteration.pk))
