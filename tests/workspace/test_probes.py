from playwright.sync_api import expect

from tests.browser import inspect
from tests.scripted_model import ScriptedModel
from tests.smellsort.llm.test_providers import ollama


def test_an_owner_tests_an_endpoint_and_each_test_asks_afresh(team, browser, monkeypatch):
    with ScriptedModel(ollama(text='{"city_name": "Paris", "is_in_europe": true}')) as server:
        server.make_default(monkeypatch)
        page = browser.page(team.owner, team.url("endpoint-list"))
        for count in (1, 2):
            page.get_by_label("The model to test on default").fill("llama")
            page.get_by_role("button", name="Test").click()
            expect(page.get_by_text("The server read only 4,096")).to_have_count(count)
        inspect(page, "endpoint-test")
    assert len(server.requests) == 6
