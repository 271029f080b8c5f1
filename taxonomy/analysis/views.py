from collections.abc import Callable
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from smellsort.cardsort.supplements import alpha_on_pairs
from smellsort.errors import InputError
from taxonomy.analysis.files import result_file
from taxonomy.analysis.results import Results, results_for, sorted_results
from taxonomy.board.layout import TRAYS
from taxonomy.board.queries import is_blind, own_state, unfinished_sorters
from taxonomy.decks.queries import iterations
from workspace.models import Member, Role
from workspace.web.access import View, project_page

ROWS_A_PAGE = 50
Context = dict[str, Any]


class CutForm(forms.Form):
    clusters = forms.IntegerField(required=False, min_value=1)


def chosen_cut(request: HttpRequest) -> int | None:
    form = CutForm(request.GET)
    if not form.is_valid():
        raise InputError("The number of clusters must be a whole number from 1 up.")
    return form.cleaned_data["clusters"]


def results_page(tab: str) -> Callable[[Callable[[HttpRequest, Results], Context]], View]:
    """Makes a view of a function that gives one tab's context. A blind expert gets the page that says why."""

    def decorate(describe: Callable[[HttpRequest, Results], Context]) -> View:
        @project_page(get=Role.EXPERT)
        def view(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
            iteration = get_object_or_404(iterations(member.project), pk=pk)
            context: Context = {"iteration": iteration, "deck": iteration.deck, "tab": tab}
            if is_blind(member, iteration):
                return render(request, "taxonomy/analysis/blind.html", context | {"own": own_state(member, iteration)})
            results = results_for(member, iteration)
            if results.is_empty:
                return render(request, "taxonomy/analysis/empty.html", context)
            context |= {"results": results, "draft": iteration.reconciliations.last()}
            return render(request, f"taxonomy/analysis/{tab}.html", context | describe(request, results))

        return view

    return decorate


@results_page("agreement")
def agreement(request: HttpRequest, results: Results) -> Context:
    analysis = results.analysis
    pairs = [(pair, analysis.matched_kappa.pairs.get(pair.sorters)) for pair in analysis.pair_kappa.pairs]
    return {
        "analysis": analysis,
        "models": results.models_against_people(),
        "alpha": alpha_on_pairs(analysis.cooccurrence),
        "on_codes": results.kappa_on_codes() if results.iteration.version else None,
        "page": Paginator(pairs, ROWS_A_PAGE).get_page(request.GET.get("page")),
    }


@results_page("clusters")
def clusters(request: HttpRequest, results: Results) -> Context:
    tree = results.analysis.dendrogram
    count = min(chosen_cut(request) or tree.majority_cut, len(tree.cards))
    found = [(cluster, results.cards_of(cluster)) for cluster in results.analysis.clusters(count)]
    return {
        "count": count,
        "tree": tree,
        "usual": results.usual_piles,
        "slider_end": min(len(tree.cards), max(2 * tree.majority_cut, 2 * results.usual_piles, count, 20)),
        "is_tied": tree.is_tied(count),
        "clusters": sorted((each for each in found if len(each[1]) > 1), key=lambda each: -len(each[1])),
        "alone": [cards[0] for _, cards in found if len(cards) == 1],
        "unfinished": unfinished_sorters(results.iteration),
    }


@results_page("contested")
def contested(request: HttpRequest, results: Results) -> Context:
    page = Paginator(results.contested(), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return {"page": page, "rows": [(card, dispute, results.placements(card)) for card, dispute in page]}


@results_page("saturation")
def saturation(request: HttpRequest, results: Results) -> Context:
    count = chosen_cut(request)
    return {"curve": results.saturation(count), "count": count}


@results_page("sorts")
def sorts(request: HttpRequest, results: Results) -> Context:
    sorter = request.GET.get("sorter", "")
    layouts = results.layouts | results.beside
    sorter = sorter if sorter in layouts else next(iter(layouts))
    layout = layouts[sorter]
    places = [(pile.id, pile.description) for pile in layout.in_tree_order()] + [(tray, "") for tray in TRAYS]
    piles = [
        {"name": layout.name_of(place), "description": description, "cards": [results.cards[n] for n in numbers]}
        for place, description in places
        if (numbers := layout.cards_in(place))
    ]
    return {"sorter": sorter, "piles": piles}


@project_page(get=Role.EXPERT)
def results_file(request: HttpRequest, member: Member, pk: int, name: str, file_format: str) -> HttpResponseBase:
    results = sorted_results(member, get_object_or_404(iterations(member.project), pk=pk))
    return result_file(results, name, file_format, chosen_cut(request))
