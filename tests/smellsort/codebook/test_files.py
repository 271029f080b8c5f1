import json

import pytest
import xmlschema

from smellsort.codebook import Code, Codebook, Example, builtin_codebook, read_codebook, write_codebook
from smellsort.errors import InputError
from smellsort.tables import xlsx_bytes
from tests.needs import shared_data

AWKWARD = Codebook(
    "Ünï <&> codes",
    (
        Code("top", "=SUM(A1)", definition="A parent that is a label too."),
        Code(
            "007",
            '重复, "NA"',
            "top",
            definition="-1 first\n[Use when]\n\\[Key]\nstill the definition",
            use_when="@mention",
            examples=(Example("    indented 😀\n[Why]", "because", conversation_id="a (b)", turn=3),),
        ),
    ),
    "General rules.",
)


@pytest.mark.parametrize("book", [builtin_codebook(), AWKWARD], ids=["built-in", "awkward"])
@pytest.mark.parametrize("file_format", ["csv", "json", "qdc"])
def test_every_format_gives_back_the_whole_codebook(book, file_format):
    assert read_codebook(write_codebook(book, file_format), "renamed.txt") == book


@pytest.mark.parametrize("book", [builtin_codebook(), AWKWARD, Codebook("x", (Code("a", "Bell\x07", codable=False),))])
def test_qdc_is_valid_against_the_refi_schema(book):
    schema = xmlschema.XMLSchema(shared_data("refi-qda/Codebook.xsd"))
    written = write_codebook(book, "qdc").decode()
    schema.validate(written)
    assert not schema.is_valid(written.replace("isCodable", "codable"))


def test_the_specifications_example_is_read():
    book = read_codebook(shared_data("refi-qda/spec-annex-A1.qdc").read_bytes(), "annex.qdc")
    assert [code.key for code in book.labels] == ["economy", "health_care", "conservatives", "liberals"]
    assert "taxes" in book["economy"].definition


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_another_tools_qdc_is_read_leniently(encoding):
    text = f"""<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>
        <CodeBook xmlns="urn:QDA-XML:codebook:0:4"><Codes>
        <Code guid="1" name="Café"><Code name="Other"/></Code><Code name="Other" isCodable="1"/></Codes><Sets/>
        </CodeBook>"""
    book = read_codebook(text.encode(encoding), "theirs.qdc")
    assert [(code.key, code.parent, code.codable) for code in book.codes] == [
        ("café", "", False),
        ("other", "café", True),
        ("other_2", "", True),
    ]


def test_a_teams_own_spreadsheet_needs_no_keys_and_no_rows_for_categories():
    headers = ["Category", " CODE ", "Description", "When not to use", "On", "Example"]
    rows = [["Memory", "Forgets rule", "Drops a rule", "Lifted", "Assistant", "No hints"], ["memory", "Loops"]]
    book = read_codebook(xlsx_bytes({"Codes": (headers, rows)}), "Our codes.xlsx")
    assert book.name == "Our codes"
    assert [code.key for code in book.children("memory")] == ["forgets_rule", "loops"]
    code = book["forgets_rule"]
    assert (code.avoid_when, code.applies_to, code.examples) == ("Lifted", "reply", (Example("No hints"),))


def test_json_may_nest_its_codes():
    document = [{"name": "Memory", "children": [{"name": "Loops", "description": "Again", "examples": ["x"]}]}]
    book = read_codebook(json.dumps(document).encode())
    assert book.labels == (Code("loops", "Loops", "memory", definition="Again", examples=(Example("x"),)),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"colour,size\nred,1\n", "no column for name"),
        (b"name,definition\n", "no codes"),
        (b"name,codable\nA,perhaps\n", "Line 2: .codable. must be yes or no"),
        (b"name,applies_to\nA,tool\n", "Line 2: a code applies to"),
        (b"name,parent\nA,\nA,\nB,A\n", "several codes are called"),
        (b'{"codes": [{"name": "A"}', "not valid JSON"),
        (b'{"codes": [3]}', "Code 1: a code must be an object"),
        (b'{"messages": []}', "not a codebook"),
        (b"<CodeBook><Codes>", "not well-formed"),
        (b"<html></html>", "not a REFI-QDA codebook"),
        (b'<!DOCTYPE x [<!ENTITY a "b">]><CodeBook><Codes/></CodeBook>', "DOCTYPE"),
    ],
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(InputError, match=cause):
        read_codebook(content)
