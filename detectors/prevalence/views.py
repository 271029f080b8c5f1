import math
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotator.labels.listing import page_of_turns
from detectors.prevalence.cells import turns_behind
from detectors.prevalence.files import FORMATS, table_file
from detectors.prevalence.forms import PrevalenceForm
from detectors.prevalence.table import Question, Row, Table, prevalence_table, shown_table
from smellsort.detection.prevalence import Prevalence
from smellsort.errors import InputError
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on
from workspace.web.navigation import project_url

_SHADES = 4


@project_page(get=Role.EXPERT)
def prevalence(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = PrevalenceForm(member, request.GET.dict())
    context: dict[str, object] = {"form": form}
    if form.has_choices and form.is_valid():
        with errors_shown_on(form):
            table = shown_table(Question(**form.cleaned_data), member)
            if (file_format := request.GET.get("format", "")) in FORMATS:
                return download(table_file(table, file_format), f"prevalence-by-{table.question.by}.{file_format}")
            form.offer_references(table.groups)
            context |= {"table": table, "rows": _shaded(table), "query": _query(form)}
    return render(request, "detectors/prevalence/table.html", context)


@project_page(get=Role.EXPERT)
def prevalence_cell(request: HttpRequest, member: Member) -> HttpResponse:
    form = PrevalenceForm(member, request.GET.dict())
    if not form.is_valid():
        raise InputError("This address names no table that is open to you. Start again from Prevalence.")
    table = prevalence_table(Question(**form.cleaned_data), member)
    code, group = request.GET.get("code", ""), request.GET.get("group", "")
    turns = turns_behind(table, member, code, group)
    context = {
        "title": next(row.name for row in table.rows if row.key == code) + (group and f", {group}"),
        "table_name": "Prevalence",
        "table_url": f"{project_url('prevalence', member.project)}?{_query(form)}",
        "page": page_of_turns(turns, request.GET.get("page")),
    }
    return render(request, "detectors/cell.html", context)


def shade(share: float | None, most: float) -> int:
    return math.ceil(_SHADES * (share or 0) / (most or 1))


def _query(form: PrevalenceForm) -> str:
    return urlencode({name: form.data.get(name, "") for name in form.fields})


def _shaded(table: Table) -> list[tuple[Row, list[tuple[Prevalence, int, str]]]]:
    """Each cell with its shade and its group."""
    most, groups = max(cell.best.value or 0 for row in table.rows for cell in row.cells), ["", *table.groups]
    return [
        (row, [(cell, shade(cell.best.value, most), group) for cell, group in zip(row.cells, groups, strict=True)])
        for row in table.rows
    ]
