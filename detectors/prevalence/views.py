import math
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from detectors.prevalence.files import FORMATS, table_file
from detectors.prevalence.forms import PrevalenceForm
from detectors.prevalence.table import Question, Table, prevalence_table
from smellsort.detection.prevalence import Prevalence
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on

_SHADES = 4


@project_page(get=Role.EXPERT)
def prevalence(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = PrevalenceForm(member, request.GET.dict())
    context: dict[str, object] = {"form": form}
    if form.has_choices and form.is_valid():
        with errors_shown_on(form):
            table = prevalence_table(Question(**form.cleaned_data), member)
            if (file_format := request.GET.get("format", "")) in FORMATS:
                return download(table_file(table, file_format), f"prevalence-by-{table.question.by}.{file_format}")
            form.offer_references(table.groups)
            query = urlencode({name: form.data.get(name, "") for name in form.fields})
            context |= {"table": table, "rows": _shaded(table), "query": query}
    return render(request, "detectors/prevalence/table.html", context)


def _shaded(table: Table) -> list[tuple[str, list[tuple[Prevalence, int]]]]:
    most = max(cell.best.value or 0 for row in table.rows for cell in row.cells) or 1
    return [
        (row.name, [(cell, math.ceil(_SHADES * (cell.best.value or 0) / most)) for cell in row.cells])
        for row in table.rows
    ]
