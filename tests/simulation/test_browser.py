import pytest
from playwright.sync_api import expect

from tests.browser import inspect
from tests.simulation.builders_tasks import wildbench, write_tasks

pytestmark = pytest.mark.slow


def test_from_a_task_file_to_a_comparison_and_the_judges_kappa(team, endpoint, browser, tmp_path):
    page = browser.page(team.owner, team.url("task-file-list"))
    page.get_by_label("Task file").set_input_files(write_tasks(tmp_path, wildbench("first"), wildbench("second")))
    page.get_by_role("button", name="Add tasks").click()
    inspect(page, "simulation-tasks")
    page.get_by_role("link", name="Run", exact=True).first.click()
    page.get_by_label("Feedback: a judge").check()
    page.get_by_label("Models under test").fill("weak")
    page.get_by_role("button", name="See what will be sent").click()
    expect(page.locator("#plan")).to_contain_text("not marked as public: tasks.jsonl")
    inspect(page, "simulation-plan")
    assert not endpoint.requests
    page.get_by_label("Cap on calls").fill("5")
    page.get_by_role("button", name="Send and start").click()

    expect(page.get_by_text("Stopped at the cap of 5 model calls.")).to_be_visible()
    page.get_by_role("link", name="Endpoints").click()
    inspect(page, "endpoints")
    page.get_by_label("Cap on calls").fill("")
    page.get_by_role("button", name="Resume with this cap").click()
    expect(page.get_by_text("Of the 2 tasks that both scored, both solved 2")).to_be_visible()
    expect(page.get_by_text("Not independent:")).to_be_visible()
    inspect(page, "simulation-comparison")

    page.get_by_role("link", name="weak + InCE").click()
    inspect(page, "simulation-run")
    page.get_by_role("link", name="first", exact=True).click()
    expect(page.get_by_label("Notes on turn 2").get_by_role("listitem").first).to_contain_text("new 1. Be one function")
    expect(page.get_by_label("Notes on turn 3").locator("del")).to_have_text("Be one function")
    inspect(page, "simulation-transcript")

    page.go_back()
    page.get_by_role("link", name="Audit the judge").click()
    page.get_by_label("Name").fill("Check")
    page.get_by_label("owner").check()
    page.get_by_role("button", name="Draw the verdicts").click()
    page.get_by_role("link", name="Check verdicts").click()
    inspect(page, "judge-audit-item")
    for position in range(1, 5):
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Check: {position} of 4")
        answer = "Yes" if "a + b" in page.locator(".turn").last.inner_text() else "No"
        for choice in page.get_by_label(answer, exact=True).all():
            choice.check()
        page.get_by_role("button", name="Save and go on").click()
    expect(page.get_by_text("You have checked every verdict.")).to_be_visible()
    page.get_by_role("button", name="Finish the audit").click()
    expect(page.get_by_role("row", name="The judge and owner")).to_contain_text("100% 1.00")
    inspect(page, "judge-audit")
    page.get_by_role("link", name="Simulations").first.click()
    inspect(page, "simulation-list")
