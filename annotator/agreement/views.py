from base64 import b64encode
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotator.agreement.figures import Basis
from annotator.agreement.files import agreement_file
from annotator.agreement.forms import LabelTablesForm
from annotator.agreement.links import CONFUSIONS_SHOWN, Linked, Links
from annotator.agreement.queries import agreement_of
from annotator.agreement.serializers import AgreementQuerySerializer, PairQuerySerializer, SliceQuerySerializer
from annotator.agreement.slices import Outcome, Slice
from annotator.labels.blindness import labelling_rounds, rounds_in_sight
from smellsort.agreement import Agreement, agreement, forest_plot
from smellsort.agreement.summary import overall_figures
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.rest import parsed


@project_page(get=Role.EXPERT)
def report(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponse:
    query, in_sight = parsed(AgreementQuerySerializer, request.GET), list(rounds_in_sight(member))
    context: dict[str, Any] = {
        "in_sight": in_sight,
        "hidden": [round for round in labelling_rounds(member.project) if round not in in_sight],
    }
    ids = [pk] if pk is not None else query["round"] or [round.pk for round in in_sight[-1:]]
    if not ids:
        return render(request, "annotator/agreement/report.html", context)
    figures = agreement_of(member, ids, query["basis"])
    links = Links(figures)
    context |= {
        "figures": figures,
        "links": links,
        "bases": [(b, links.query(basis=b.value)) for b in Basis if b == figures.basis or b in figures.other_bases],
        "overall": overall_figures(figures.report),
        "codes": links.codes(figures.report.labels),
        "categories": links.codes(figures.categories),
        "later": links.codes(figures.without_first_turns, later_turns=True),
        "pairs": links.pairs(figures.report.pairs),
    }
    return render(request, "annotator/agreement/report.html", context)


@project_page(get=Role.EXPERT)
def turns_behind(request: HttpRequest, member: Member) -> HttpResponse:
    query = parsed(SliceQuerySerializer, request.GET)
    figures = agreement_of(member, query["round"], query["basis"])
    part, links = Slice(figures, query["code"], query["rater"], query["instead"], query["later_turns"]), Links(figures)
    context = {
        "figures": figures,
        "links": links,
        "part": part,
        "names": {code.key: code.name for code in figures.book.codes},
        "instead": figures.book[part.instead].name if part.instead in figures.book else "no code",
        "pair": part.pair_among(part.pairs),
        "pairs": links.pairs(part.pairs, code=part.code, later_turns=part.later_turns),
        "confusions": links.confusions(part.code) if part.code else [],
        "outcomes": [(outcome, len(part.turns[outcome])) for outcome in Outcome],
        "outcome": query["outcome"],
        "page": Paginator(part.turns[query["outcome"]], 50).get_page(query["page"]),
    }
    if part.raters and not part.code:
        pairs = {key: part.pair_among(row.pairs) for key, row in figures.report.labels.items()}
        context["codes"] = links.codes({key: pair for key, pair in pairs.items() if pair}, rater=part.raters)
        context["plot_query"] = links.query(rater=part.raters)
    return render(request, "annotator/agreement/turns.html", context)


@project_page(get=Role.EXPERT)
def report_file(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    query = parsed(PairQuerySerializer, request.GET)
    figures = agreement_of(member, query["round"], query["basis"])
    return download(agreement_file(figures, name, raters=query["rater"]), f"agreement-{name}")


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def tables_report(request: HttpRequest, member: Member) -> HttpResponse:
    form, context = LabelTablesForm(**posted(request)), {}
    if form.is_valid():
        with errors_shown_on(form):
            options = dict(form.cleaned_data)
            context = _shown(agreement(options.pop("tables"), **options))
    return render(request, "annotator/agreement/tables.html", {"form": form, **context})


def _shown(report: Agreement) -> dict[str, Any]:
    plot = forest_plot({label: row.cohen_kappa for label, row in report.labels.items()})
    swaps = report.confusions[:CONFUSIONS_SHOWN]
    return {
        "report": report,
        "overall": overall_figures(report),
        "labels": [Linked(label, "", row) for label, row in report.labels.items()],
        "pairs": [Linked(" and ".join(pair.annotators), "", pair) for pair in report.pairs[:100]],
        "confusions": [Linked(f"{swap.label} ↔ {swap.other or 'nothing in its place'}", "", swap) for swap in swaps],
        "plot": b64encode(plot).decode(),
    }
