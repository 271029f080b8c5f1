import pandas as pd
import pytest

from smellsort import InputError
from smellsort.agreement import agreement

ANN, BOB = "xxyyxy", "xyyyxx"
LONG = "item,annotator,label\n" + "".join(f"i{i},ann,{ANN[i]}\ni{i},bob,{BOB[i]}\n" for i in range(6))


def figures(data, **options):
    report = agreement(data.encode() if isinstance(data, str) else data, resamples=50, **options)
    return report.annotators, report.items, report.overall


def test_a_long_table():
    annotators, items, overall = figures(LONG)
    assert (annotators, items) == (("ann", "bob"), 6)
    assert overall.cohen_kappa.value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Item;ann;bob", "i{i};{a};{b}"),
        ("ann,bob", "{a},{b}"),
        ("n,Message,ann,bob,Final,Notes", "{i},text {i},{a},{b},{a},"),
        ("Study 2\n\n Rater \tCode\tUnit", "ann\t{a}\t{i}.0\nbob\t {b}\t{i}"),
    ],
)
def test_other_layouts_read_alike(header, line):
    text = "\n".join([header, *(line.format(i=i, a=ANN[i], b=BOB[i]) for i in range(6))])
    assert figures(text) == figures(LONG)


def test_files_are_joined_by_item_and_not_by_position(tmp_path):
    (tmp_path / "ann.csv").write_text("key,what\n" + "".join(f"i{i},{ANN[i]}\n" for i in range(6)))
    (tmp_path / "bob.csv").write_text("what,key\n" + "".join(f"{BOB[i]},i{i}\n" for i in reversed(range(6))))
    paths = sorted(tmp_path.iterdir())
    assert figures(paths, item="key", label="what") == figures(LONG)
    with pytest.raises(InputError, match=r"ann.csv has no column for the item.*“key”, “what”"):
        figures(paths)


def test_data_frames_read_like_files():
    wide = pd.DataFrame({"ann": list(ANN), "bob": list(BOB)}).rename_axis("item")
    long = wide.reset_index().melt("item", var_name="who", value_name="said")
    assert figures(wide) == figures(long, annotator="who", label="said") == figures(LONG)
    assert figures({"ann": wide["ann"], "bob": wide["bob"][::-1]}) == figures(LONG)


def test_a_missing_number_is_not_rated_and_does_not_turn_3_into_another_label():
    report = agreement(pd.DataFrame({"a": [1, 3, 3], "b": [1.0, 3.0, None]}))
    assert (report.ratings, report.overall.observed, list(report.labels)) == (5, 1, ["1", "3"])


def test_full_width_digits_are_the_same_number():
    assert agreement("item,annotator,label\n１,a,３\n1,b,3\n".encode()).overall.observed == 1


def test_label_sets_come_as_lists_or_with_a_separator():
    frame = pd.DataFrame({"a": [["x", "y"], [], ["y"], None], "b": [{"x"}, set(), {"y"}, {"x"}]})
    text = "a,b\nx; y,x\n__none__,__none__\ny,y\n,x\n"
    assert figures(frame) == figures(text, separator=";")
    assert agreement(frame).multi_label
    assert any("--separator" in warning for warning in agreement(text.encode()).warnings)


def test_turns_are_items_and_conversations_are_clusters():
    lines = [f"c{i // 3},{i % 3},{who},{said[i]}" for i in range(6) for who, said in (("ann", ANN), ("bob", BOB))]
    report = agreement("\n".join(["conversation_id,turn,annotator,label", *lines]).encode())
    assert (report.items, report.clusters) == (6, 2)


def test_groups_are_scored_in_place_of_labels():
    report = agreement(b"a,b\nx,y\nz,z\ny,x\n", groups={"early": ["x", "y"], "late": ["z"]})
    assert (list(report.labels), report.overall.observed) == (["early", "late"], 1)


def test_bad_rows_cost_only_themselves():
    report = agreement((LONG + ",ann,x\ni7,,x\ni8,ann,x,y\ni9,ann,x\ni9,ann,__none__\ni10,ann,\n").encode())
    assert sorted(skip.where for skip in report.skipped) == ["line 14", "line 15", "line 16", "line 18"]
    assert (report.items, report.overall.cohen_kappa.value) == (6, pytest.approx(1 / 3))
    assert "count as not rated" in report.warnings[0]


def test_na_is_a_label_until_it_is_declared_missing():
    text = (LONG + "i7,ann,NA\ni7,bob,X\n").encode()
    report = agreement(text)
    assert "NA" in report.labels
    assert all(any(hint in warning for warning in report.warnings) for hint in ("--missing", "letter case"))
    assert "NA" not in agreement(text, missing=["NA"]).labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,annotator,label\n", "no rows"),
        ("item,annotator,label\ni1,a,\n", "no row has a usable label"),
        ("item,label\ni1,x\n", "no column for the annotator"),
        ("doc,person,said\nd1,a,x\nd1,b,y\n", "“doc”, “person”, “said”"),
        ("item,a,b\ni1,x,x\ni1,y,y\n", "line 2 and line 3"),
        ("item,annotator,label,label\ni1,a,x,y\n", "two columns named"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        figures(text)
