"""What a test may need beyond the checkout. Where it is missing the test skips and says why."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def shared_data(relative):
    """The path of a file under ../shared/data. Call it inside the test."""
    path = SHARED / "data" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{relative}, which is not part of the project")
    return path
