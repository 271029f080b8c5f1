from dataclasses import replace

import pytest

from smellsort.codebook import Code, Codebook
from smellsort.codebook.compare import compare
from smellsort.codebook.lineage import Resolution, Revision, State, carry, resolve

PRESENT, ABSENT, UNRESOLVED, NOT_ASSESSED, REVIEW = State
A, B = Code("a", "A", definition="the first one"), Code("b", "B", definition="another")


def book(*codes):
    return Codebook("book", codes)


MERGE = Revision(book(A, B), book(A), {"a": {"a": "whole", "b": "whole"}})
SPLIT = Revision(
    book(A),
    book(replace(A, codable=False), Code("x", "X", "a"), Code("y", "Y", "a")),
    {"x": {"a": "part"}, "y": {"a": "part"}},
)
REDEFINE = Revision(book(A), book(replace(A, definition="the only one")))


def kinds(*revisions):
    return [(change.kind, change.key) for change in compare(revisions)]


def test_labels_survive_a_rename_and_a_move():
    revision = Revision(book(A, B), book(replace(A, name="Renamed", parent="b"), B))
    assert revision.carry({"a": PRESENT, "b": ABSENT}) == {"a": PRESENT, "b": ABSENT}
    assert kinds(revision) == [("renamed", "a"), ("moved", "a")]


@pytest.mark.parametrize(
    ("states", "merged"),
    [
        ({"a": ABSENT, "b": PRESENT}, PRESENT),
        ({"a": ABSENT, "b": ABSENT}, ABSENT),
        ({"a": ABSENT}, NOT_ASSESSED),
        ({"a": ABSENT, "b": UNRESOLVED}, UNRESOLVED),
    ],
)
def test_a_merged_code_is_absent_only_where_both_parts_were(states, merged):
    assert MERGE.carry(states) == {"a": merged}


def test_after_a_split_clean_turns_stay_clean_and_marked_ones_need_a_look():
    assert SPLIT.carry({"a": ABSENT}) == {"x": ABSENT, "y": ABSENT}
    assert SPLIT.carry({"a": PRESENT}) == {"x": REVIEW, "y": REVIEW}


def test_an_added_or_redefined_code_is_never_taken_as_absent():
    assert Revision(book(A), book(A, B)).carry({"a": ABSENT}) == {"a": ABSENT, "b": NOT_ASSESSED}
    assert REDEFINE.carry({"a": ABSENT}) == {"a": NOT_ASSESSED}
    assert REDEFINE.carry({"a": PRESENT}) == {"a": REVIEW}


def test_a_change_of_wording_keeps_the_labels():
    reworded = replace(REDEFINE, reworded=frozenset("a"))
    assert reworded.carry({"a": ABSENT}) == {"a": ABSENT}
    assert (kinds(reworded), kinds(REDEFINE)) == ([("reworded", "a")], [("redefined", "a")])


def test_a_key_that_returns_after_its_removal_is_a_new_code():
    revisions = [Revision(book(A, B), book(A)), Revision(book(A), book(A, B))]
    assert carry({"a": ABSENT, "b": PRESENT}, revisions)["b"] is NOT_ASSESSED
    assert kinds(revisions[0]) == [("removed", "b")]


def test_an_old_label_resolves_through_several_versions():
    assert resolve("b", [MERGE]) == Resolution(("a",), ())
    assert resolve("b", [MERGE, SPLIT]) == Resolution((), ("x", "y"))
    assert kinds(MERGE) == [("merged", "a")]
    assert kinds(SPLIT) == [("role", "a"), ("split", "x"), ("split", "y")]


def test_an_edit_shows_the_words_that_changed():
    [change] = compare([REDEFINE])
    assert list(change.edits[0].pieces()) == [
        ("same", "the "),
        ("removed", "first "),
        ("added", "only "),
        ("same", "one"),
    ]
