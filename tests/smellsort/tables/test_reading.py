import io

import openpyxl
import pytest

from smellsort.errors import InputError
from smellsort.tables import Column, ColumnError, read_table

LAYOUT = [Column("item", ("card",)), Column("label", ("pile",)), Column("note", required=False, verbatim=True)]
CLEAN = "item,label\n007,NA\n3,café\n"


def pairs(source, **options):
    return [(row["item"], row["label"]) for row in read_table(source, LAYOUT, **options)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", ";").encode(),
        CLEAN.replace(",", "\t").encode(),
        CLEAN.replace(",", "|").encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        'sep=;\nLabel\n\nBy: me, today\n PILE ;Card ;\nNA; 007;\n;;\n   \n"café";3.0;'.encode(),
        '"item", "label"\n"007", "NA"\n"item", "label"\n3, "café"\n'.encode(),
    ],
)
def test_an_untidy_file_reads_like_a_clean_one(saved):
    assert pairs(saved) == [("007", "NA"), ("3", "café")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Пожалуйста, исправь эту ошибку в моей программе"),
        ("gb18030", "请帮我修复这个函数的错误，它不能正常工作"),
        ("cp932", "この関数のエラーを直してください"),
        ("cp949", "이 함수의 오류를 수정해 주세요"),
        ("cp1252", "Größe ändern – “übermäßig”"),
    ],
)
def test_legacy_encodings(encoding, text):
    assert pairs(f'item,label\n1,"{text}"\n'.encode(encoding)) == [("1", text)]


def test_an_accent_far_into_the_file_still_decides_the_encoding():
    assert pairs(("item,label\n" + f"1,{'a' * 999}\n" * 400 + "2,é\n").encode("cp1252"))[-1] == ("2", "é")


def test_rows_know_their_line_and_keep_verbatim_text():
    long = "x" * 200_000
    rows = list(read_table(f"item,label,note\n1,a,\" two\nlines \"\n\n2,b,{long}\n3,c,'=' expected".encode(), LAYOUT))
    assert [(row.line, row["note"]) for row in rows] == [(2, " two\nlines "), (5, long), (6, "'=' expected")]


def test_tsv_without_quoting_keeps_its_quotes():
    assert pairs(b'item\tlabel\n1\t"a" or "b"\n2\tc\n') == [("1", '"a" or "b"'), ("2", "c")]


@pytest.mark.parametrize(("row", "cause"), [("2,a,b", "3 cells under 2 headers"), ('2,"open\n3,c', "never closed")])
def test_a_broken_row_says_so_and_spares_the_others(row, cause):
    good, broken = read_table(f"item,label\n1,a\n{row}\n".encode(), LAYOUT)
    assert good["label"] == "a"
    with pytest.raises(InputError, match=f"Line 3 .*{cause}"):
        broken["label"]


def test_unknown_columns_are_named_and_can_be_mapped():
    saved = b"A title\nThing;Verdict\n1;a\n2;b\n"
    with pytest.raises(ColumnError, match=r"item or label\. Its columns are: “Thing”, “Verdict”") as caught:
        pairs(saved)
    assert caught.value.found == read_table(saved).headers == ["Thing", "Verdict"]
    assert pairs(saved, mapping={"item": "thing", "label": "Verdict"}) == [("1", "a"), ("2", "b")]


def test_the_first_layout_that_fits_is_used():
    assert read_table(b"Card,Pile\n1,a\n", [Column("other")], LAYOUT).columns == {"item": "Card", "label": "Pile"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "is empty"),
        (b"item,label,label\n1,a,b", "two columns named"),
        (b"PK\x03\x04 and no more", "XLSX workbook"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (bytes(range(1, 256)) * 4, "neither text nor"),
        ("no/such/file.csv", "Cannot read"),
    ],
)
def test_refusals_name_the_cause(saved, cause):
    with pytest.raises(InputError, match=cause):
        pairs(saved)


def test_whole_numbers():
    rows = list(read_table("item;label\n3.0;\n3,0;\n3e0;\n３;\n;a\n2.5;\n1,000;\nNaN;".encode(), LAYOUT))
    assert [row.integer("item") for row in rows[:5]] == [3, 3, 3, 3, None]
    for row in rows[5:]:
        with pytest.raises(InputError, match="must be a whole number"):
            row.integer("item")


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "Item", "Label"], [None, 3.0, "None"], [None, "007", 2.5]):
        sheet.append(row)
    book.save(saved)
    assert pairs(saved) == [("3", "None"), ("007", "2.5")]
    assert not saved.closed
