from collections import Counter

import pytest

from smellsort.errors import InputError
from smellsort.sampling import allocate, cochran_formula, cochran_size, draw, draw_stratified, margin_of_error

FRAME = [f"c{n}:1-2" for n in range(20)]


@pytest.mark.parametrize(("frame", "size"), [(19_507, 377), (1000, 278), (100, 80), (10**9, 385), (1, 1), (0, 0)])
def test_cochran(frame, size):
    assert cochran_size(frame) == size


def test_the_formula_and_the_margin_agree_with_the_size():
    assert cochran_formula(19_507).endswith("= 384.15; n = 384.15 / (1 + (384.15 − 1) / 19,507), rounded up to 377")
    assert margin_of_error(19_507, 377) <= 0.05 < margin_of_error(19_507, 376)


def test_a_draw_depends_on_the_seed_and_ids_alone():
    # From `printf 1:c0:1-2 | sha256sum` for each id, sorted.
    assert draw(FRAME, 3, 1) == draw(reversed(FRAME), 3, 1) == ["c1:1-2", "c11:1-2", "c9:1-2"]
    assert draw(FRAME, 3, 2) != draw(FRAME, 3, 1)


def test_replacements_continue_the_draw():
    assert draw(FRAME, 2, 1, taken=set(draw(FRAME, 5, 1))) == draw(FRAME, 7, 1)[5:]


def test_items_are_drawn_as_often_as_their_stated_chance():
    strata = {item: "rare" if n < 2 else "common" for n, item in enumerate(FRAME)}
    draws = [one for seed in range(1000) for one in draw_stratified(strata, 4, seed)]
    assert {one.probability for one in draws} == {1 / 2, 3 / 18}
    for one, times in Counter(draws).items():
        assert times / 1000 == pytest.approx(one.probability, abs=0.05)


def test_allocation():
    counts = {"a": 700, "b": 298, "c": 2}
    assert allocate(counts, 101) == {"a": 70, "b": 30, "c": 1}
    assert allocate(counts, 100, equal=True) == {"a": 49, "b": 49, "c": 2}
    for size in (2, 1001):
        with pytest.raises(InputError, match="cannot"):
            allocate(counts, size)
