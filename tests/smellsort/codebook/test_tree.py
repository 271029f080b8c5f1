import pytest

from smellsort.codebook import Code, Codebook, make_key
from smellsort.errors import InputError


def test_codes_are_kept_in_reading_order():
    book = Codebook("b", (Code("leaf", "Leaf", "top"), Code("top", "Top", codable=False), Code("other", "Other")))
    assert [code.key for code in book.codes] == ["top", "leaf", "other"]
    assert [code.key for code in book.labels] == ["leaf", "other"]
    assert [code.name for code in book.path("leaf")] == ["Top", "Leaf"]


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ([Code("a", "A"), Code("a", "B")], "Two codes"),
        ([Code("a", "A", "gone")], "not in the codebook"),
        ([Code("a", "A", "b"), Code("b", "B", "a")], "inside themselves: a, b"),
        ([Code("a", " ")], "no name"),
        ([Code("__none__", "None")], "cannot be a key"),
        ([Code(f"c{n}", "C", f"c{n - 1}" if n else "") for n in range(20)], "levels deep"),
    ],
)
def test_a_broken_tree_is_refused_with_its_cause(codes, cause):
    with pytest.raises(InputError, match=cause):
        Codebook("b", tuple(codes))


def test_keys_are_readable_and_unique_in_any_script():
    assert make_key("Must-Do Omission") == "must_do_omission"
    assert make_key("Lost  context!", {"lost_context", "lost_context_2"}) == "lost_context_3"
    assert make_key("重复 回答") == "重复_回答"
    assert make_key("???") == "code"
