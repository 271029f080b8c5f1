"""Follows every link of the demo project, and of an empty one, and inspects one page of each kind in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import inspect
from tests.smellsort_site.crawl import demo_owner, reachable_pages
from workspace.projects.actions import add_member

pytestmark = pytest.mark.slow

OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"


def inspect_all(browser, member, prefix):
    page = browser.page(member)
    pages = reachable_pages(member)
    for number, (name, url) in enumerate(pages.items()):
        # The themes take turns, which halves the time and still meets every component in both.
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        page.set_viewport_size({"width": 1280, "height": 800})
        page.goto(url)
        inspect(page, f"{prefix}-{name}")
        page.set_viewport_size({"width": 820, "height": 1100})
        assert not page.evaluate(OVERFLOWS), f"{name} is wider than a tablet"
    return pages


def test_the_pages_of_an_empty_project(team, browser):
    assert {"source-upload", "round-list", "prevalence"} <= set(inspect_all(browser, team.owner, "empty"))


def test_the_pages_of_the_demo(team, browser):
    assert {"round", "draft", "release", "evaluation"} <= set(inspect_all(browser, demo_owner(team), "demo"))


def test_no_link_leads_an_annotator_or_an_expert_to_a_dead_end(team):
    demo = demo_owner(team).project

    for member in (team.annotator, team.expert):
        assert "round" in reachable_pages(add_member(project=demo, user=member.user, role=member.role))
        assert "round-list" in reachable_pages(member)


def test_the_api_browser_works_offline(team, browser):
    page = browser.page(team.annotator, "/api/v1/docs/")

    page.get_by_text("/api/v1/account/").first.click()

    expect(page.get_by_text("Deleting it keeps your labels").first).to_be_visible()
