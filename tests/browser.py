"""Real Chromium on the live server. A console error, a CSP violation or a request to another host fails the test."""

import os
import shutil
import threading
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.team import client_for
from workspace.jobs.workers import check_in, poll_for_jobs

PATIENCE_MS = 30_000
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def chromium_path():
    names = (os.environ.get("SMELLSORT_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    def __init__(self, chromium, url):
        self.chromium = chromium
        self.url = url
        self.problems = []
        self.expects_failed_requests = False

    def page(self, member=None, path=None):
        """A page in a browser profile of its own, signed in as the member."""
        context = self.chromium.new_context(base_url=self.url, viewport={"width": 1280, "height": 800})
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._check_message)
        context.on("weberror", lambda failure: self.problems.append(str(failure.error)))
        context.on("request", self._check_request)
        if member:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client_for(member).cookies[name].value, "url": self.url}])
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    def _check_message(self, message):
        is_expected = self.expects_failed_requests and message.text.startswith("Failed to load resource")
        # Leaving a page aborts its poll, and a change its last preview. A real failure has a message of its own.
        was_aborted = message.text.partition(",")[0] in ("htmx:sendAbort", "htmx:afterRequest")
        if message.type == "error" and not (is_expected or was_aborted):
            self.problems.append(f"{message.text} ({message.location.get('url')})")

    def _check_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.problems.append(f"A request went to {request.url}")


def inspect(page, name):
    """Fails on a serious axe-core finding. Saves a screenshot where SMELLSORT_TEST_SCREENSHOTS names a folder."""
    page.evaluate("Promise.allSettled(document.getAnimations().map(animation => animation.finished)).then(() => {})")
    if folder := os.environ.get("SMELLSORT_TEST_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
    if connections["default"].vendor == "postgresql":
        return  # The run on SQLite checks the same markup.
    findings = [
        f"{violation['id']}: {[node['html'][:200] for node in violation['nodes'][:3]]}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert not findings, f"{name}: {findings}"


@pytest.fixture
def job_thread(transactional_db):
    stop = threading.Event()
    check_in()
    thread = threading.Thread(target=poll_for_jobs, args=[stop])
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def browser(live_server, job_thread):
    if not chromium_path():
        pytest.skip("needs Chromium on the PATH, or named by SMELLSORT_TEST_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_FLAGS)
        browser = Browser(chromium, live_server.url)
        yield browser
        problems = list(browser.problems)
        chromium.close()
        # Django keeps separate connections while an event loop runs.
        connections.close_all()
    assert not problems, "\n".join(problems)
