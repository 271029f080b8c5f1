"""The same cases as tests/js/layout.test.js, so that the browser and the server cannot drift apart."""

import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from smellsort.errors import RefusedError
from taxonomy.board.layout import Layout
from taxonomy.board.steps import Change, Rules

SHARED = json.loads(Path(__file__).with_name("board_cases.json").read_text("utf-8"))
CARDS = [1, 2, 3, 4]


@pytest.mark.parametrize("case", SHARED["cases"], ids=lambda case: case["name"])
def test_steps_change_the_layout(case):
    layout = Layout.from_json(SHARED["start"])

    with pytest.raises(RefusedError) if case.get("refused") else nullcontext():
        for step in case["steps"]:
            Change(layout, Rules(), CARDS).apply(step)

    assert {str(card): layout.name_of(layout.place_of(card)) for card in CARDS} == case["places"]
    assert sorted(layout.name_of(pile.id) for pile in layout.standing) == case["piles"]
