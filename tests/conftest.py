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
