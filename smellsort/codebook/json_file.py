"""Codebooks as JSON. Codes are written as a flat list with parents; a list nested by `children` is read too."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from smellsort.codebook.entries import Entry, build_codebook
from smellsort.codebook.questions import QUESTION_FIELDS
from smellsort.codebook.tree import MAX_DEPTH, Code, Codebook, Example
from smellsort.encoding import storable
from smellsort.errors import InputError


def to_document(book: Codebook) -> dict[str, Any]:
    return {"name": book.name, "guidance": book.guidance, "codes": list(map(_code_document, book.codes))}


def _code_document(code: Code) -> dict[str, Any]:
    """Only a question has a choice and a unit, so other codebooks keep the digests of their releases."""
    fields = {name: value for name, value in asdict(code).items() if code.is_question or name not in QUESTION_FIELDS}
    return fields | {"examples": [asdict(example) for example in code.examples]}


def from_document(document: Any, name: str = "") -> Codebook:
    if isinstance(document, list):
        document = {"codes": document}
    if not isinstance(document, dict) or "codes" not in document:
        raise InputError("The file is JSON, but not a codebook: it has no list of “codes”.")
    entries = list(_entries(document["codes"], None, 0))
    return build_codebook(_text(document.get("name")) or name, entries, _text(document.get("guidance")))


def write_json(book: Codebook) -> bytes:
    return (json.dumps(to_document(book), ensure_ascii=False, indent=2) + "\n").encode()


def read_json(text: str, name: str) -> Codebook:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The file is not valid JSON: {error}.") from None
    return from_document(document, name)


def _entries(items: Any, inside: Entry | None, depth: int) -> Iterator[Entry]:
    under = f" under “{inside.name}”" if inside else ""
    if not isinstance(items, list):
        raise InputError(f"The codes{under} must be a list.")
    if items and depth >= MAX_DEPTH:
        raise InputError(f"The codes are nested more than {MAX_DEPTH} levels deep.")
    for number, item in enumerate(items, start=1):
        where = f"Code {number}{under}"
        if not isinstance(item, dict):
            raise InputError(f"{where}: a code must be an object with a “name”.")
        fields = {"definition": _text(item.get("description"))} | {key: _text(value) for key, value in item.items()}
        examples = item.get("examples") or []
        examples = examples if isinstance(examples, list) else [examples]
        entry = Entry(where, fields, [_example(example, where) for example in examples], inside)
        yield entry
        yield from _entries(item.get("children") or [], entry, depth + 1)


def _example(item: Any, where: str) -> Example:
    if not isinstance(item, dict):
        return Example(_text(item))
    entry = Entry(where, {key: _text(value) for key, value in item.items()})
    turn = entry.text("turn").removesuffix(".0")
    if turn and not (turn.isdecimal() and len(turn) < 10):
        raise InputError(f"{where}: an example's “turn” must be a number, not “{turn}”.")
    return Example(
        entry.fields.get("text", ""),
        entry.text("why"),
        counter=entry.answer("counter", default=False),
        model_written=entry.answer("model_written", default=False),
        conversation_id=entry.text("conversation_id"),
        turn=int(turn) if turn else None,
    )


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(str(line) for line in value)
    return "" if value is None else storable(str(value))
