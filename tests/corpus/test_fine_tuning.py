import pytest

from corpus.files.fine_tuning import _within
from smellsort.readers.messages import as_text


def turn(number, size, **more):
    return {"turn": number, "user": "Mend it.", "assistant": "語" * size, **more}


def test_a_long_session_loses_its_earliest_turns():
    assert [each["turn"] for each in _within([turn(number, 1000) for number in range(1, 9)], 10_000)] == [6, 7, 8]


@pytest.mark.parametrize(
    "last", [turn(2, 50_000), turn(2, 10, steps=[{"step": n, "edit": "x" * 900} for n in range(99)])]
)
def test_a_turn_that_is_too_long_alone_is_shortened(last):
    [kept] = _within([turn(1, 10), last], 10_000)
    assert kept["user"] == "Mend it." and 2000 < len(as_text(kept).encode()) <= 10_000
