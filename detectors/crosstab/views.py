from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotator.labels.blindness import hidden_notice, labelling_rounds
from annotator.labels.listing import page_of_turns
from detectors.crosstab.api import CrosstabCellSerializer, CrosstabFileSerializer, crosstab_download, crosstab_for
from detectors.crosstab.axes import axis_choices
from detectors.crosstab.table import Crosstab
from detectors.prevalence.queries import countable_rounds
from detectors.prevalence.views import shade
from smellsort.errors import SmellsortError
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url
from workspace.web.rest import parsed


@project_page(get=Role.EXPERT)
def crosstab(request: HttpRequest, member: Member) -> HttpResponseBase:
    rounds, given = list(countable_rounds(member)), request.GET.copy()
    context: dict[str, Any] = {"rounds": rounds, "hidden": hidden_notice(member, labelling_rounds(member.project))}
    if rounds:
        given.setdefault("round", str(rounds[0].pk))
        query = parsed(CrosstabFileSerializer, given)
        if query["file"]:
            return crosstab_download(crosstab_for(member, query), query["file"])
        round = next((round for round in rounds if round.pk == query["round"]), rounds[0])
        context |= {"chosen": query, "axes": axis_choices(round).items(), "query": given.urlencode()}
        try:
            context |= _shown(crosstab_for(member, query))
        except SmellsortError as error:
            context["problem"] = error
    return render(request, "detectors/crosstab/table.html", context)


@project_page(get=Role.EXPERT)
def crosstab_cell(request: HttpRequest, member: Member) -> HttpResponse:
    query = parsed(CrosstabCellSerializer, request.GET)
    table, row, column = crosstab_for(member, query), query["row"], query["column"]
    page = page_of_turns(table.turns(row, column), query["page"])
    back = request.GET.copy()
    for name in ("row", "column", "page"):
        back.pop(name, None)
    context = {
        "title": f"{table.rows[row]}, {'then' if table.column_axis.reads == 'next' else 'and'} {table.columns[column]}",
        "table_name": "Cross-table",
        "table_url": f"{project_url('crosstab', member.project)}?{back.urlencode()}",
        "page": page,
    }
    return render(request, "detectors/cell.html", context)


def _shown(table: Crosstab) -> dict[str, Any]:
    cells = table.cells
    most = max((cell.share or 0 for row in cells for cell in row), default=0)
    shaded = ([(cell, shade(cell.share, most)) for cell in row] for row in cells)
    rows = list(zip(table.rows.values(), shaded, table.row_totals, strict=True))
    return {"table": table, "rows": rows, "column_names": list(table.columns.values())}
