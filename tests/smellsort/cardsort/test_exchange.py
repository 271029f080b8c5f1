import pytest

from smellsort.cardsort import DISCARDED, Analysis, Sorts, kardsort_table, long_table, read_sorts
from smellsort.errors import InputError
from smellsort.tables import read_table

AWKWARD = Sorts.of(
    {
        "ann": {"=1+1": ("I/O", "C:\\"), "NA": ("I/O",), "007": DISCARDED, "x,y": DISCARDED},
        "bob": {"=1+1": ("-a",), "NA": ("-a",), "007": ("b",)},
    }
)


def test_the_long_table_reads_back_exactly():
    assert read_sorts([long_table(AWKWARD)]).sorts == AWKWARD


def test_kardsort_places_every_card_and_reads_back_with_the_same_figures():
    written = kardsort_table(AWKWARD)
    rows = [row.cells for row in read_table(written)]
    assert [(cells[0], cells[4]) for cells in rows] == [(card, user) for user in "12" for card in "1234"]
    assert Analysis(read_sorts([written]).sorts).pair_kappa.mean == Analysis(AWKWARD).pair_kappa.mean


def test_kardsort_ids_tell_equal_labels_apart():
    text = b"card_id,card_label,category_id,category_label,user_id\n1,Bat,1,misc,1\n2,Bat,2,misc,1\n3,Owl,1,misc,1\n"
    assert read_sorts([text]).sorts.piles == {
        "1": {"Bat (1)": ("misc (1)",), "Bat (2)": ("misc (2)",), "Owl": ("misc (1)",)}
    }


def test_columns_are_found_under_their_usual_names_and_slashes_can_be_plain():
    text = b"My sort\n\nSorter;Card;Pile\nann;a;I/O\nann;b;\n"
    assert read_sorts([text]).sorts.piles == {"ann": {"a": ("I", "O")}}
    assert read_sorts([text], nested=False).sorts.piles == {"ann": {"a": ("I/O",)}}


def test_several_files_without_a_sorter_column_are_one_sorter_each(tmp_path):
    (tmp_path / "ann.csv").write_text("card,pile\na,x\nb,y\n")
    (tmp_path / "bob.csv").write_text("card,pile\nb,p\na,q\n")
    sorts = read_sorts(sorted(tmp_path.iterdir())).sorts
    assert sorts.piles == {"ann": {"a": ("x",), "b": ("y",)}, "bob": {"a": ("q",), "b": ("p",)}}


def test_names_that_may_be_mistyped_get_a_warning():
    found = read_sorts([b"item,annotator,label\na,ann,Food\nb,ann,food\nc,Ann.,x\n"])
    assert found.warnings == [
        "“Ann.” and “ann” are spelled almost alike, and count as two sorters.",
        "“Food” and “food” are spelled almost alike, and count as two piles of ann.",
    ]


def test_a_no_break_space_makes_no_other_pile():
    found = read_sorts(["item,annotator,label\na,ann,Lost code\nb,ann,Lost\xa0code\n".encode()])
    assert set(found.sorts.piles["ann"].values()) == {("Lost code",)}


def test_an_unusable_row_is_skipped_and_named():
    found = read_sorts([b"item,annotator,label\na,ann,x\n,ann,x\na,ann,x\n"])
    assert found.sorts.cards == ("a",)
    assert [(each["where"], each["reason"]) for each in found.skipped] == [("line 3", "“item” is empty.")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"item,annotator,label\na,ann,x\na,ann,y\n", "line 3: ann put “a” in “y”, and earlier in “x”"),
        (b"item,annotator,label\n", "No card is placed"),
        (b"item,label\na,x\n", "no column for annotator"),
        (b"one,two\na,x\n", "Its columns are: “one”, “two”"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read_sorts([text])


def test_an_unnamed_pile_goes_by_its_id():
    sorts = read_sorts([b"Card,Group_id,Group_name,Sorter\na,1,pets,x\nb,1,pets,x\na,1,,y\nb,2,,y\n"]).sorts
    assert sorts.piles["y"] == {"a": ("Pile 1",), "b": ("Pile 2",)}
