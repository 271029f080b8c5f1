import pytest
from playwright.sync_api import expect

from tests.browser import inspect
from tests.detectors.builders_studies import evaluated, study

pytestmark = pytest.mark.slow


def test_from_a_run_to_corrected_prevalence_and_from_training_to_an_error(team, browser):
    evaluated(study(team), split="all")
    page = browser.page(team.owner, team.url("detector-list"))

    def follow(name):
        page.get_by_role("main").get_by_role("link", name=name).first.click()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    follow("Run a detector")
    inspect(page, "detector-run-create")
    press("Start the run")
    expect(page.get_by_role("link", name="Targeted sample")).to_be_visible()
    expect(page.locator("#findings li")).to_have_count(6)
    page.get_by_text("Show the turn").first.click()
    inspect(page, "detector-run")

    follow("Prevalence")
    page.get_by_label("Labels").select_option(label="Pilot")
    press("Show")
    expect(page.locator(".heat tbody tr").last).to_contain_text("raw 12.5%")
    inspect(page, "prevalence")

    page.goto(team.url("trained-model-create"))
    press("Start training")
    expect(page.get_by_text("Too few examples").first).to_be_visible()
    inspect(page, "trained-model")
    follow("Evaluate")
    follow("Cross-validation")
    press("Evaluate")
    expect(page.get_by_role("heading", name="Headline")).to_be_visible()
    inspect(page, "evaluation")
    page.get_by_role("link", name="rules", exact=True).click()
    expect(page.locator("tr.total td").last).to_contain_text("learned")
    inspect(page, "evaluation-compare")

    page.goto(team.url("detector-list"))
    inspect(page, "detector-list")
    page.get_by_role("link", name="rules", exact=True).click()
    follow("See the errors (6)")
    inspect(page, "evaluation-errors")
    follow("Turn 2 of")
    expect(page.locator("#turn-2")).to_contain_text("As I said")
