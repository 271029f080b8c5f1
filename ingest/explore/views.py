from collections import defaultdict
from dataclasses import replace
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.explore.annotations import annotations_of, code_filter
from ingest.explore.census import census_of
from ingest.explore.filters import Filters
from ingest.explore.forms import FilterForm
from ingest.explore.index import Window
from ingest.explore.indexing import indexing_job
from ingest.explore.listing import PAGE_SIZE, listed, match_count, matches, query_pattern, searched_texts
from ingest.models import Split, Turn
from smellsort.chat import turn_ranges
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url
from workspace.web.paging import page_of

TURNS_A_PAGE = 200


@project_page(get=Role.EXPERT)
def conversation_list(request: HttpRequest, member: Member) -> HttpResponse:
    project, census = member.project, census_of(member.project)
    form = FilterForm(request.GET, project, census)
    by_code = code_filter(member, request.GET.get("code", ""))
    form.offer_codes(by_code.choices)
    filters = replace(form.filters(), within=by_code.conversations)
    found = matches(project, census, filters, _window(request)).defer("system").prefetch_related("source")
    page = page_of(request, found, size=PAGE_SIZE)
    if filters.query and not page.rows and (named := project.conversations.named(filters.query)):
        return redirect(project_url("conversation", project, named.pk))
    is_all_shown = not (page.before or page.after) and bool(page.rows)
    count, is_exact = (len(page.rows), True) if is_all_shown else match_count(project, census, filters)
    context = {
        "form": form,
        "filters": filters,
        "page": page,
        "rows": listed(page.rows, filters.query),
        "count": count,
        "is_exact": is_exact,
        "census": census,
        "by_code": by_code,
        "is_filtered": filters != Filters(),
        "index_job": indexing_job(project=project) if filters.needs_index and census.share_indexed < 1 else None,
        "sample_query": urlencode(replace(filters, min_turns=filters.min_turns or 2).as_json(), doseq=True),
    }
    return render(request, "ingest/explore/list.html", context)


def _window(request: HttpRequest) -> Window:
    is_backwards = "before" in request.GET
    start = request.GET.get("before" if is_backwards else "after", "")
    return Window(PAGE_SIZE + 1, int(start) if start.isdecimal() and len(start) < 19 else None, is_backwards)


@project_page(get=Role.EXPERT)
def conversation_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    conversation = get_object_or_404(member.project.conversations.select_related("source"), pk=pk)
    sessions = sorted(conversation.sessions.filter(is_current=True), key=lambda session: session.turn_numbers)
    badges = {number: f"Session {n}" for n, session in enumerate(sessions, 1) for number in session.turn_numbers}
    page = page_of(request, conversation.turns.all(), size=TURNS_A_PAGE)
    annotations, by_turn = annotations_of(member, conversation), defaultdict(list)
    for item in annotations.items:
        by_turn[item.turn].append(item)

    def quotes(turn: Turn) -> list[object]:
        evidence = (each for item in by_turn[turn.number] for each in item.evidence)
        return [*_marked(turn, request.GET.get("query", "")), *evidence]

    context = {
        "hidden": annotations.hidden,
        "decks": member.project.decks.order_by("-pk"),
        "conversation": conversation,
        "metadata": sorted(conversation.metadata.items()),
        "split": Split.objects.filter(conversation=conversation).first(),
        "sessions": [(session, turn_ranges(session.turn_numbers)) for session in sessions],
        "page": page,
        "erased_from": conversation.turns.filter(added_by__withdrawn_at__isnull=False).values("number").first(),
        "has_steps": any(turn.steps for turn in page.rows),
        "turns": [(turn, badges.get(turn.number, ""), quotes(turn), by_turn[turn.number]) for turn in page.rows],
    }
    return render(request, "ingest/explore/conversation.html", context)


def _marked(turn: Turn, query: str) -> list[str]:
    pattern = query_pattern(query[:300])
    return (
        list(dict.fromkeys(word for text in searched_texts(turn) for word in pattern.findall(text)))[:10]
        if pattern
        else []
    )
