import os

import pytest

from tests.browser import browser, job_thread
from tests.team import make_team

__all__ = ["browser", "job_thread"]


@pytest.fixture
def team(db):
    return make_team()


@pytest.fixture(autouse=True)
def separate_file_storage(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        if not uses_database:
            item.add_marker("once")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SMELLSORT_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped here: {report.longrepr}"
    return report
