import os

import pytest

from tests.browser import browser, job_thread
from tests.deployment import Deployment
from tests.services import own_postgres, own_redis, small_disk
from tests.team import make_team

__all__ = ["browser", "job_thread", "own_postgres", "own_redis", "small_disk"]


@pytest.fixture
def team(db):
    return make_team()


@pytest.fixture
def laptop(tmp_path):
    """SQLite, with the jobs in a child of `serve`."""
    with Deployment(tmp_path / "laptop", SMELLSORT_JOB_LEASE_SECONDS="3") as deployment:
        yield deployment


@pytest.fixture
def team_server(tmp_path, own_postgres, own_redis):
    """PostgreSQL, with the jobs in Celery workers that the test starts."""
    services = {"SMELLSORT_DATABASE_URL": own_postgres.new_database(), "SMELLSORT_BROKER_URL": own_redis.url}
    with Deployment(tmp_path / "server", SMELLSORT_JOB_LEASE_SECONDS="3", **services) as deployment:
        yield deployment


@pytest.fixture(autouse=True)
def separate_file_storage(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        if not uses_database:
            item.add_marker("once")
        if {"laptop", "team_server", "small_disk", "browser"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SMELLSORT_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped here: {report.longrepr}"
    return report
