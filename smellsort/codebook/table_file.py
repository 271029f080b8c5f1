"""Codebooks as tables: a row a code."""

from smellsort.codebook.entries import Entry, build_codebook
from smellsort.codebook.lineage import RULE_FIELDS
from smellsort.codebook.questions import QUESTION_FIELDS
from smellsort.codebook.sections import example_sections, examples_in, join_sections, split_sections
from smellsort.codebook.tree import Code, Codebook, Example
from smellsort.codebook.wording import field_text
from smellsort.tables import Column, Row, csv_bytes, read_table

# The row with this key holds the codebook's own name and its general rules.
GUIDANCE_KEY = "__guidance__"
_FIELDS = ("key", "name", "parent", "codable", *RULE_FIELDS)


def _optional(key: str, *synonyms: str, verbatim: bool = False) -> Column:
    return Column(key, synonyms, required=False, verbatim=verbatim)


_DETAILS = (
    _optional("codable", "is codable"),
    _optional("definition", "description", "meaning", "memo", "comment", verbatim=True),
    _optional("use_when", "when to use", "mark it when", "inclusion criteria", "include", verbatim=True),
    _optional("avoid_when", "when not to use", "do not use when", "do not mark", "exclusion criteria", verbatim=True),
    _optional("applies_to", "on", "side"),
    _optional("needs_earlier_turn", "needs an earlier turn"),
    _optional("choice"),
    _optional("unit"),
    _optional("examples", "example", verbatim=True),
    _optional("counter_examples", "counter-example", verbatim=True),
)
_PARENT = _optional("parent", "parent key", "parent code", "parent name", "category", "group", "theme")
_LAYOUTS = (
    (Column("name", ("code name", "label", "smell", "tag", "title")), _optional("key", "code", "id"), _PARENT),
    (Column("name", ("code", "subcategory", "subtheme")), _optional("key", "id"), _PARENT),
    (Column("key"), _optional("name"), _PARENT),
)


def write_csv(book: Codebook) -> bytes:
    rows = [_row(code) for code in book.codes]
    general = {"key": GUIDANCE_KEY, "name": book.name, "definition": book.guidance}
    headers = [*_FIELDS, "examples", *QUESTION_FIELDS]
    return csv_bytes(headers, [*rows, [general.get(name, "") for name in headers]])


def read_rows(content: bytes, name: str, file_name: str) -> Codebook:
    table = read_table(content, *((*layout, *_DETAILS) for layout in _LAYOUTS), name=file_name)
    entries = [_entry(row) for row in table]
    general = next((entry for entry in entries if entry.text("key") == GUIDANCE_KEY), None)
    if general is None:
        return build_codebook(name, entries)
    codes = [entry for entry in entries if entry is not general]
    return build_codebook(general.text("name") or name, codes, general.text("definition"))


def _row(code: Code) -> list[str]:
    examples = join_sections("", example_sections(code.examples))
    question = ["", ""] if code.codable else [code.choice, code.unit]
    return [*(field_text(code, name) for name in _FIELDS), examples, *question]


def _entry(row: Row) -> Entry:
    plain, sections = split_sections(row["examples"])
    examples = [Example(plain), *examples_in(sections), Example(row["counter_examples"].strip(), counter=True)]
    fields = {name: row[name] for name in (*_FIELDS, *QUESTION_FIELDS)}
    return Entry(f"Line {row.line}", fields, [example for example in examples if example.text])
