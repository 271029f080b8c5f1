import random
from collections import Counter
from dataclasses import replace

import pytest

from corpus.splits.fingerprints import fingerprints
from corpus.splits.stratify import SPLITS, TURNS, Unit, assign_splits
from smellsort.chat import Turn


def study(size, seed=0, prefix="c"):
    draw = random.Random(seed)
    for number in range(size):
        counts = {code: 1 for code, rate in [("common", 0.4), ("rare", 0.04)] if draw.random() < rate}
        yield Unit(f"{prefix}{number}", frozenset({f"{prefix}{number}"}), counts | {TURNS: draw.randint(2, 9)})


def plain(name, *marks, **more):
    return Unit(name, frozenset({name, *marks}), {TURNS: 3}, **more)


@pytest.mark.parametrize("seed", range(3))
def test_every_code_is_spread_by_the_shares(seed):
    units = list(study(400, seed))
    sides = assign_splits(units, taken={}, seed=seed)
    for key, slack in [("rare", 1), ("common", 1), (TURNS, 6)]:
        held = Counter()
        for unit in units:
            held[sides[unit.id]] += unit.counts.get(key, 0)
        for split, share in zip(SPLITS, [0.7, 0.15, 0.15], strict=True):
            assert abs(held[split] - share * held.total()) <= slack


def test_the_seed_decides_and_the_order_does_not():
    units = list(study(100))
    sides = assign_splits(units, taken={})
    assert assign_splits(reversed(units), taken={}) == sides
    assert assign_splits(units, taken={}, seed=2) != sides


def test_a_chain_of_duplicates_is_on_one_side():
    chain = [plain(f"d{number}", f"d{number + 1}") for number in range(12)]
    sides = assign_splits([*study(30), *chain], taken={})
    assert len({sides[unit.id] for unit in chain}) == 1


def test_conversations_and_their_duplicates_keep_their_side_in_a_later_release():
    first = assign_splits(study(60), taken={})
    kept = [replace(unit, earlier_split=first[unit.id]) for unit in study(30)]
    copies = [plain(f"copy{number}", f"c{number}") for number in range(30, 60)]
    later = assign_splits([*kept, *copies, *study(60, 1, "new")], taken=first, seed=9, shares=(50, 25, 25))
    assert [later[unit.id] for unit in kept + copies] == [first[f"c{number}"] for number in range(60)]


def test_a_conversation_that_would_join_two_sides_is_left_out():
    units = [plain("a", earlier_split="train"), plain("bridge", "a", "b")]
    assert assign_splits(units, taken={"a": "train", "b": "test"}) == {"a": "train"}


def test_three_conversations_fill_three_splits_unless_a_share_is_zero():
    assert set(assign_splits(study(3), taken={}).values()) == set(SPLITS)
    assert set(assign_splits(study(20), taken={}, shares=(80, 0, 20)).values()) == {"train", "test"}


def test_what_counts_as_a_duplicate():
    task, hello = Turn(1, "Parse this log. " * 20, "Here you go."), Turn(1, "hi", "Hello!")
    original = fingerprints("x", [task])
    assert original & fingerprints("x~3fa9", [hello])
    assert original & fingerprints("y", [Turn(1, task.prompt.upper(), "Another reply."), Turn(2, "more", "ok")])
    assert fingerprints("y", [hello]) & fingerprints("z", [hello])
    assert not fingerprints("y", [hello, Turn(2, "sort", "a")]) & fingerprints("z", [hello, Turn(2, "plot", "b")])
