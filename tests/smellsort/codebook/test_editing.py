import pytest

from smellsort.codebook import Code, Codebook, Example
from smellsort.codebook.editing import Draft
from smellsort.codebook.lineage import Revision, State
from smellsort.errors import InputError

BOOK = Codebook(
    "book",
    (Code("top", "Top", codable=False), Code("a", "A", "top"), Code("b", "B", "top", examples=(Example("x"),))),
)
DRAFT = Draft(BOOK, published_keys=frozenset({"top", "a", "b"}))


def carried(draft, **states):
    return Revision(BOOK, draft.book, draft.origins).carry({key: State(state) for key, state in states.items()})


def keys(draft):
    return [code.key for code in draft.book.codes]


def test_a_merge_takes_over_labels_and_examples():
    draft = DRAFT.merge("b", into="a")
    assert draft.book["a"].examples == (Example("x"),)
    assert carried(draft, a="absent", b="present") == {"a": "present"}


def test_a_part_stays_a_part_when_its_sibling_is_removed_or_it_is_merged():
    parts = DRAFT.split("a", ["X", "Y"])
    assert carried(parts.remove("y"), a="present", b="absent") == {"x": "needs_review", "b": "absent"}
    assert carried(parts.merge("x", into="b"), a="present", b="absent") == {"y": "needs_review", "b": "needs_review"}


def test_merging_in_a_new_code_leaves_clean_turns_not_assessed():
    draft = DRAFT.add(Code("new", "New")).merge("new", into="a")
    assert carried(draft, a="absent", b="absent")["a"] == "not_assessed"


def test_a_new_code_never_takes_a_published_key():
    assert DRAFT.remove("a").new_key("A") == "a_2"


def test_order_and_nesting():
    assert keys(DRAFT.shift("b", -1)) == keys(DRAFT.shift("b", -5)) == ["top", "b", "a"]
    assert [code.key for code in DRAFT.remove("top").book.children()] == ["a", "b"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda: DRAFT.edit("top", parent="a"), "inside themselves"),
        (lambda: DRAFT.merge("top", into="a"), "cannot be merged"),
        (lambda: DRAFT.split("a", ["X", "x"]), "at least two"),
        (lambda: DRAFT.remove("gone"), "no code"),
    ],
)
def test_an_impossible_edit_is_refused(edit, cause):
    with pytest.raises(InputError, match=cause):
        edit()
