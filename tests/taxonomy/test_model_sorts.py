import json

import pytest
from playwright.sync_api import expect

from taxonomy.board.work import waiting_for
from taxonomy.decks.actions import end_iteration
from taxonomy.versions.actions import ensure_current_version
from tests.browser import inspect
from tests.scripted_model import ScriptedModel
from tests.taxonomy.builders_sorts import make_iteration, sorted_iteration
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs


def by_halves(request):
    """Cards 1 to 3 go in the first pile, and the others in the last."""
    if request.schema == "NewPiles":
        return {"piles": [{"name": name, "description": "Some."} for name in ("Early", "Late")]}
    material = json.loads(request.messages[1]["content"])
    numbers = [card["card"] for card in material["cards"]]
    return {"placements": [{"card": number, "pile": material["piles"][-(number > 3)]["name"]} for number in numbers]}


@pytest.fixture
def server(monkeypatch):
    with ScriptedModel(by_halves) as scripted:
        scripted.make_default(monkeypatch)
        yield scripted


def start(team, iteration):
    return client_for(team.owner).post(team.url("api:model-sort", iteration.pk), {"model": "m"})


def test_a_models_sort_stands_beside_the_peoples_and_changes_none_of_their_figures(team, server):
    iteration = sorted_iteration(team)
    url, expert = team.url("api:sort-results", iteration.pk), client_for(team.expert)
    before = expert.get(url).json()
    assert start(team, iteration).json()["id"] == start(team, iteration).json()["id"]
    run_unclaimed_jobs()
    after = expert.get(url).json()
    kappas = {pair["sorters"][1]: pair["pair_kappa"]["value"] for pair in after["models_against_people"]}
    assert kappas[team.annotator.name] == 1 > kappas[team.second_annotator.name]
    assert after | {"models_against_people": []} == before
    assert "Forgot" not in " ".join(request.text for request in server.requests)
    assert start(team, iteration).status_code == 409


def test_a_closed_sort_uses_the_codes_and_the_deck_still_waits_for_people(team, server):
    iteration = make_iteration(team, 60, kind="closed", version=ensure_current_version(project=team.project))
    start(team, iteration)
    run_unclaimed_jobs()
    assert [request.schema for request in server.requests] == ["Placements"] * 3
    places = iteration.sorts.get().board.layout["places"]
    assert len(places) == 60 and all(place.startswith("code-") for place in places.values())
    assert len(waiting_for(team.annotator)) == 1


@pytest.mark.parametrize("has_ended, error", [(True, "The sorting has ended"), (False, "exactly once")])
def test_no_half_sort_is_stored(team, server, has_ended, error):
    iteration = make_iteration(team)
    server.script(by_halves, {"placements": []})
    start(team, iteration)
    if has_ended:
        end_iteration(actor=team.expert, iteration=iteration)
    run_unclaimed_jobs()
    assert error in team.project.jobs.get().error and not iteration.sorts.exists()


def test_in_the_browser(team, server, browser):
    iteration = sorted_iteration(team)
    page = browser.page(team.owner, team.url("deck", iteration.deck_id))
    page.get_by_role("link", name="Add a model").click()
    page.get_by_label("Sorter").fill("judge-1")
    page.get_by_role("button", name="See what will be sent").click()
    page.get_by_role("button", name="Send and start").click()
    expect(page.get_by_role("rowheader", name="judge-1")).to_be_visible()
    page = browser.page(team.expert, team.url("sort-agreement", iteration.pk))
    inspect(page, "sort-with-model")
    page.get_by_role("link", name="judge-1").first.click()
    expect(page.get_by_role("heading", name="Early")).to_be_visible()
