import pytest
from playwright.sync_api import expect

from detectors.models import Run
from smellsort_site.overview.work import waiting_work
from taxonomy.models import Card, Code
from tests.browser import inspect
from tests.detectors.builders_judges import judge
from tests.detectors.builders_studies import add_sessions
from tests.scripted_model import ScriptedModel
from tests.team import client_for
from workspace.jobs.workers import run_unclaimed_jobs

SOUGHT = "The assistant tells the user to <b>try again</b>."


@pytest.fixture
def server(team, monkeypatch):
    add_sessions(team.project, 12)
    with ScriptedModel(judge(lambda number, rules: 0.9 * (number % 4 == 1 and SOUGHT in rules), "sought")) as scripted:
        scripted.make_default(monkeypatch)
        yield scripted


def test_nothing_is_sent_until_an_owner_approves_and_no_step_happens_twice(team, server):
    expert, owner = client_for(team.expert), client_for(team.owner)
    [look] = {expert.post(team.url("api:look-create"), {"description": SOUGHT}).json()["id"] for _ in range(2)}
    run_unclaimed_jobs()
    assert server.requests == [] and [work.kind for work in waiting_work(team.owner)] == ["Approval"]
    assert expert.post(team.url("api:look-cards", look)).status_code == 409

    approvals = [owner.post(team.url("api:look-approve", look), {"model": "m"}).status_code for _ in range(2)]
    run_unclaimed_jobs()
    assert (approvals, len(server.requests), waiting_work(team.owner)) == ([202, 409], 12, [])
    assert [expert.post(team.url("api:look-cards", look)).json()["added"] for _ in range(2)] == [3, 0]
    drafts = [expert.post(team.url("api:look-code", look), {"name": "Try again"}).status_code for _ in range(2)]
    assert drafts == [200, 409]
    assert (Code.objects.get().definition, Code.objects.get().examples.count()) == (SOUGHT, 3)

    assert expert.delete(team.url("api:detector-run", look)).status_code == 409
    assert owner.delete(team.url("api:detector-run", look)).status_code == 204
    assert Card.objects.count() == 3


def test_an_expert_can_take_back_a_look_that_waits(team, server):
    expert = client_for(team.expert)
    look = expert.post(team.url("api:look-create"), {"description": SOUGHT}).json()["id"]
    assert expert.delete(team.url("api:detector-run", look)).status_code == 204
    assert not Run.objects.exists()


def test_from_a_sentence_to_cards_in_the_browser(team, server, browser):
    page = browser.page(team.expert, team.url("detector-list"))
    page.get_by_role("link", name="Look for something").click()
    page.get_by_label("What to look for").fill(SOUGHT)
    page.get_by_role("button", name="Ask an owner").click()
    expect(page.get_by_text("This waits for an owner")).to_be_visible()

    page = browser.page(team.owner, team.url("my-work"))
    page.get_by_role("link", name="Start").click()
    page.get_by_role("link", name="See the cost").click()
    page.get_by_label("Judge", exact=True).fill("m")
    page.get_by_role("button", name="See what will be sent").click()
    inspect(page, "look-approve")
    page.get_by_role("button", name="Send and start").click()
    expect(page.get_by_text("3 findings, in 3 of 12 sessions")).to_be_visible()
    page.get_by_label("Finding 2").uncheck()
    inspect(page, "look")
    page.get_by_role("button", name="Make cards").click()
    expect(page.get_by_text("The deck gained 2 cards.")).to_be_visible()
    assert all(card.note.endswith("(model-written)") and card.turn.number == 2 for card in Card.objects.all())
