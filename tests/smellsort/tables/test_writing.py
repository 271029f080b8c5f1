import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from smellsort.tables import Column, csv_bytes, latex_table, markdown_table, read_table, xlsx_bytes
from smellsort.tables.spreadsheets import _within_a_cell

HEADERS = ["n", "text"]
TEXT = st.text(st.sampled_from("='+-@\t\r\n\",; _x0D\x1bé") | st.characters(codec="utf-8", min_codepoint=1))


def as_xlsx(headers, rows):
    return xlsx_bytes({"A/B": (headers, rows)})


@pytest.mark.parametrize("write", [csv_bytes, as_xlsx])
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(TEXT, max_size=20))
@example(["=1+1", "'=1", "''-", "'tis", " @x", "_x000D_", "_x000D\r", "a\r\nb", " ", "3.0", "#N/A"])
def test_what_is_written_reads_back_unchanged(write, texts):
    table = read_table(write(HEADERS, enumerate(texts)), [Column("n"), Column("text", verbatim=True)])
    assert [(row.integer("n"), row["text"]) for row in table] == list(enumerate(texts))


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    rows = [[-0.5, "=SUM(A1)"], [float("nan"), None]]
    assert csv_bytes(HEADERS, rows).decode("utf-8-sig").splitlines()[1:] == ['-0.5,"\'=SUM(A1)"', '"",""']
    number, text = openpyxl.load_workbook(io.BytesIO(as_xlsx(HEADERS, rows))).active[2]
    assert (number.value, text.value, text.data_type) == (-0.5, "=SUM(A1)", "s")


def test_a_workbook_holds_no_clock_time():
    archive = zipfile.ZipFile(io.BytesIO(as_xlsx(HEADERS, [])))
    assert {member.date_time[0] for member in archive.infolist()} == {1980}
    assert archive.read("docProps/core.xml").count(b"1980-01-01") == 2


def test_a_text_too_long_for_excel_says_that_it_was_cut():
    (row,) = read_table(as_xlsx(HEADERS, [[1, "x" * 40_000]]))
    assert row.cells[1].endswith("[cut to fit a spreadsheet cell]")


def test_markdown_and_latex_escape_text():
    rows = [["a|b\n<i>code_key", "0.50"]]
    assert markdown_table(["Code", "κ"], rows) == "| Code | κ |\n| --- | ---: |\n| a\\|b \\<i\\>code_key | 0.50 |\n"
    latex = latex_table(["Code", "κ"], [["50% of \\input{x_y}", 1]], caption="R&D", label="tab:k")
    assert r"50\% of \textbackslash{}input\{x\_y\} & 1 \\" in latex
    assert "\\caption{R\\&D}\n\\label{tab:k}\n\\begin{tabular}{lr}" in latex


def test_a_wide_latex_table_wraps_and_a_long_one_breaks_across_pages():
    row = ["A code", "words " * 120, 12]
    wide, long = (latex_table(["Code", "Rule", "n"], [row] * count, caption="Codes") for count in (1, 9))
    shares = [float(share) for share in re.findall(r"p\{\\dimexpr ([\d.]+)", wide)]
    assert len(shares) == 3 and shares[1] > 0.6 and sum(shares) <= 1
    assert ("longtable" in wide, "longtable" in long) == (False, True)


def test_a_cell_is_cut_by_utf16_units():
    text = _within_a_cell("a" + "😀" * 20_000)
    assert 32_760 < len(text.encode("utf-16-le")) // 2 <= 32_767 and text.endswith("😀 [cut to fit a spreadsheet cell]")
