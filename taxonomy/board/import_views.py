"""The page that imports sorts made elsewhere."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from smellsort.cardsort.exchange import KARDSORT_COLUMNS, LONG_COLUMNS
from taxonomy.board.imports import import_file
from taxonomy.decks.forms import SortsFileForm
from taxonomy.decks.queries import iterations
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.table_preview import chosen_columns, table_preview


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def sort_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    iteration = get_object_or_404(iterations(member.project), pk=pk)
    form = SortsFileForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            mapping = chosen_columns(request.POST, LONG_COLUMNS)
            imported = import_file(actor=member, iteration=iteration, mapping=mapping, **form.cleaned_data)
            messages.success(request, f"Sorts imported: {len(imported):,}.")
            return redirect(project_url("deck", member.project, iteration.deck_id))
    return render(request, "taxonomy/decks/import.html", {"deck": iteration.deck, "iteration": iteration, "form": form})


@project_page(post=Role.EXPERT)
def sort_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return table_preview(request, KARDSORT_COLUMNS, LONG_COLUMNS)
