import shutil

import pytest

from simulation.sandbox import find_sandbox
from tests.scripted_model import ScriptedModel
from tests.simulation.builders_runs import cast


@pytest.fixture(scope="session")
def sandbox():
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    return find_sandbox()


@pytest.fixture
def endpoint(monkeypatch):
    with ScriptedModel(cast) as server:
        server.make_default(monkeypatch)
        yield server
