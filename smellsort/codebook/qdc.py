"""REFI-QDA codebooks (`.qdc`), as NVivo, MAXQDA and ATLAS.ti exchange them. Written strictly, read leniently."""

import re
import uuid
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, XMLParser, fromstring, indent, tostring

from smellsort.codebook.entries import Entry, build_codebook
from smellsort.codebook.lineage import RULE_FIELDS
from smellsort.codebook.questions import QUESTION_FIELDS
from smellsort.codebook.sections import example_sections, examples_in, join_sections, split_sections
from smellsort.codebook.tree import MAX_DEPTH, Code, Codebook
from smellsort.codebook.wording import HEADINGS, field_text
from smellsort.errors import InputError

NAMESPACE = "urn:QDA-XML:codebook:1.0"
ORIGIN = "Smellsort"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIELDS = {heading: name for name, heading in HEADINGS.items()} | {"Key": "key"}


def write_qdc(book: Codebook) -> bytes:
    """The format has one text a code, so the rules, examples and key follow the definition under headings."""
    if not book.codes:
        raise InputError("A .qdc file must hold at least one code.")
    root = Element("CodeBook", xmlns=NAMESPACE, origin=ORIGIN)
    elements = {"": SubElement(root, "Codes")}
    for code in book.codes:
        attributes = {"guid": _guid(code.key), "name": code.name, "isCodable": str(code.codable).lower()}
        elements[code.key] = SubElement(elements[code.parent], "Code", attributes)
        SubElement(elements[code.key], "Description").text = _description(code)
    # A set of all codes is the only place for the codebook's name and general rules.
    whole = SubElement(SubElement(root, "Sets"), "Set", guid=_guid(""), name=book.name)
    SubElement(whole, "Description").text = book.guidance
    whole.extend(Element("MemberCode", guid=_guid(code.key)) for code in book.labels)
    indent(root)
    document = _NOT_IN_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'.encode()


def read_qdc(text: str, name: str) -> Codebook:
    try:
        root = fromstring(text.lstrip(), XMLParser(target=_WithoutDoctype()))
    except ParseError as error:
        raise InputError(f"The file is not well-formed XML: {error}.") from None
    codes = root.find(".//{*}Codes")
    if codes is None:
        raise InputError("The file is XML, but not a REFI-QDA codebook: it has no <Codes>.")
    whole = root.find("{*}Sets/{*}Set") if root.get("origin") == ORIGIN else None
    if whole is None:
        return build_codebook(name, list(_entries(codes)))
    return build_codebook(whole.get("name", name), list(_entries(codes)), whole.findtext("{*}Description", ""))


class _WithoutDoctype(TreeBuilder):
    """No codebook needs a document type, and its entities can expand without bound."""

    def doctype(self, name: str, pubid: str, system: str) -> None:
        raise InputError("A REFI-QDA codebook cannot have a <!DOCTYPE>. Remove that line.")


def _guid(key: str) -> str:
    # From the key, so that another tool recognises a renamed code in a later version.
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"smellsort:code:{key}"))


def _description(code: Code) -> str:
    names = (*RULE_FIELDS, *(QUESTION_FIELDS if code.is_question else ()))
    rules = [(HEADINGS[name], field_text(code, name)) for name in names if name != "definition"]
    return join_sections(code.definition, [*rules, *example_sections(code.examples), ("Key", code.key)])


def _entries(element: Element, inside: Entry | None = None, depth: int = 0) -> Iterator[Entry]:
    for number, child in enumerate(element.iterfind("{*}Code"), start=1):
        if depth >= MAX_DEPTH:
            raise InputError(f"The codes are nested more than {MAX_DEPTH} levels deep.")
        definition, sections = split_sections(child.findtext("{*}Description", ""))
        fields = {"name": child.get("name", ""), "codable": child.get("isCodable", ""), "definition": definition}
        fields |= {_FIELDS[heading]: body for heading, body in sections if heading in _FIELDS}
        where = f"Code {number} under “{inside.name}”" if inside else f"Code {number}"
        entry = Entry(where, fields, list(examples_in(sections)), inside)
        yield entry
        yield from _entries(child, entry, depth + 1)
