"""Asks every route of card sorting, with every id that exists, for a pile that belongs to somebody else."""

import re
from itertools import product

import pytest

from taxonomy.board.actions import start_sort
from taxonomy.decks.actions import end_iteration
from taxonomy.models import Deck, Iteration, Reconciliation, Sort
from taxonomy.reconciliation.actions import start_reconciliation
from tests.smellsort_site.test_access import attempt, site_routes
from tests.taxonomy.builders_sorts import create, hand_in, make_iteration, move, send
from tests.team import client_for

SECRET = "Heliotrope"


@pytest.fixture
def iteration(team):
    """The second annotator has submitted a sort, and the owner is at work on one."""
    iteration = make_iteration(team)
    hand_in(iteration, team.second_annotator, {SECRET: [1, 2, 3], "Other": [4, 5, 6]})
    unfinished = start_sort(actor=team.owner, iteration=iteration)
    send(team.owner, team.url("api:sort", unfinished.pk), create("a", f"{SECRET} unfinished"), move("a", 1))
    return iteration


def answers(team, member):
    """The text of every answer, with its route's name."""
    kinds = {"/sorts/<int": Sort, "/drafts/<int": Reconciliation, "/iterations/<int": Iteration, "": Deck}
    client, found = client_for(member), []
    for name, pattern in site_routes():
        if re.search(r"/(card-sorts|decks|iterations|sorts|drafts)/", pattern):
            ids = next(model for part, model in kinds.items() if part in pattern).objects.values_list("pk", flat=True)
            values = {"pk": ids, "number": [1], "name": ["sorts", "kardsort"], "file_format": ["csv"]}
            wanted = [choices for key, choices in values.items() if f":{key}>" in pattern]
            for arguments, method in product(product(*wanted), ["GET", "POST"]):
                found.append((name, attempt(client, method, team.url(name, *arguments)).content.decode()))
    return found


def routes_with(text, found):
    return {name for name, content in found if text in content}


def test_an_annotator_gets_no_other_sort_even_once_it_is_all_over(team, iteration):
    hand_in(iteration, team.annotator, {"Mine": [1, 2, 3, 4, 5, 6]})
    end_iteration(actor=team.expert, iteration=iteration)
    start_reconciliation(actor=team.expert, iteration=iteration, clusters=2)
    found = answers(team, team.annotator)
    assert routes_with("Mine", found) == {"sort", "api:sort"}
    assert routes_with(SECRET, found) == routes_with(team.second_annotator.name, found) == set()


@pytest.mark.parametrize("has_begun", [False, True])
def test_an_expert_who_could_still_sort_gets_no_other_sort(team, iteration, has_begun):
    if has_begun:
        start_sort(actor=team.expert, iteration=iteration)
    assert routes_with(SECRET, answers(team, team.expert)) == set()
    assert client_for(team.expert).post(team.url("api:draft-list", iteration.pk)).status_code == 409


def test_an_expert_who_has_submitted_gets_the_submitted_sorts_only(team, iteration):
    hand_in(iteration, team.expert, {"Mine": [1, 2, 3, 4, 5, 6]})
    found = answers(team, team.expert)
    assert routes_with(SECRET, found) >= {"sort-clusters", "sort-file", "api:sort-results"}
    assert routes_with("unfinished", found) == set()


def test_an_expert_who_chose_to_look_can_no_longer_sort(team, iteration):
    client, own = client_for(team.owner), team.owner.sorts.get()
    client.post(team.url("api:sort-decline", iteration.pk))
    assert SECRET in client.get(team.url("api:sort-results", iteration.pk)).content.decode()
    assert "would not be independent" in client.post(team.url("api:sort-start", iteration.pk)).json()["detail"]
    assert client.post(team.url("api:sort-submit", own.pk)).status_code == 404


def test_the_audit_trail_names_no_pile(team, iteration):
    summaries = list(team.project.events.values_list("summary", flat=True))
    assert any("Notes" in summary for summary in summaries)
    assert not any(SECRET in summary for summary in summaries)
