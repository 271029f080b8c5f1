from playwright.sync_api import expect

from tests.browser import inspect
from workspace.jobs.actions import enqueue


def test_a_job_can_be_followed_and_cancelled(team, browser):
    enqueue(project=team.project, actor=None, kind="example", title="Count", params={}, in_foreground=True)
    page = browser.page(team.owner, team.url("job-list"))
    inspect(page, "jobs")

    page.get_by_role("button", name="Cancel").click()

    expect(page.get_by_text("cancelled")).to_be_visible()
