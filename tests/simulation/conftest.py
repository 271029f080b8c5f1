import shutil

import pytest

from simulation.sandbox import find_sandbox


@pytest.fixture(scope="session")
def sandbox():
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    return find_sandbox()
