"""Labels in JSON or JSON Lines as flat rows: a record for each turn, or one for each chat with a list of its turns."""

import json
from collections.abc import Iterator
from typing import IO, Any

from smellsort.agreement import label_studio
from smellsort.readers import json_records
from smellsort.readers.records import Record, Skip
from smellsort.tables.columns import folded

# What stands for the turn of a label on a whole session, which JSON gives as null.
SESSION = "session"
_HEAD_BYTES = 1 << 16
_TURN_KEYS = {"turn", "turnnumber", "turnno", "turnid", "turnindex", "turnidx", "roundid"}
_LABEL_KEYS = {"label", "labels", "code", "codes", "smell", "smells"}
_LIST_KEYS = ("labels", "smells", "codes", "turnlabels", "turns")

JsonRow = tuple[str, dict[str, Any]]


def is_json(stream: IO[bytes]) -> bool:
    return json_records.looks_like_json(_head(stream)[0])


def json_rows(stream: IO[bytes], name: str) -> tuple[list[JsonRow], list[Skip]]:
    """Each row with its place, and the records that could not be read."""
    head, encoding = _head(stream)
    if encoding.startswith("utf-8") and json_records.is_json_lines(head, ()):
        found = list(json_records.line_records(stream))
    else:
        found = list(json_records.document_records(stream, encoding, (), lambda value: False))
    records = [each for each in found if isinstance(each, Record) and isinstance(each.value, dict)]
    skips = [Skip(each.where, each.reason, name) for each in found if isinstance(each, Skip)]
    skips += [
        Skip(each.where, "It is not a JSON object.", name)
        for each in found
        if isinstance(each, Record) and not isinstance(each.value, dict)
    ]
    if not (records and label_studio.is_task(records[0].value)):
        return [row for record in records for row in _flat(record)], skips
    if skips:
        raise label_studio.not_an_export(name)
    return label_studio.annotation_rows([record.value for record in records], name), []


def _head(stream: IO[bytes]) -> tuple[str, str]:
    stream.seek(0)
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    encoding = json.detect_encoding(head)
    return head.decode(encoding, "replace").lstrip(), encoding


def _flat(record: Record) -> Iterator[JsonRow]:
    where, fields = record
    if turn_key := _turn_key(fields):
        yield where, fields if fields[turn_key] is not None else fields | {turn_key: SESSION}
        return
    nested = {folded(key): key for key, value in fields.items() if _entries(value)}
    lists = [key for key in nested.values() if all(_holds_labels(entry) for _, entry in _entries(fields[key]))]
    list_key = next((nested[key] for key in _LIST_KEYS if key in nested), lists[0] if len(lists) == 1 else None)
    if list_key is None:
        yield where, fields
        return
    shared = {key: value for key, value in fields.items() if key != list_key}
    for number, entry in _entries(fields[list_key]):
        own = entry if isinstance(entry, dict) else {list_key: entry}
        yield f"{where}, entry {number}", ({} if _turn_key(own) else {"turn": number}) | shared | own | _ids(shared)


def _holds_labels(entry: object) -> bool:
    return isinstance(entry, list) or (isinstance(entry, dict) and not _LABEL_KEYS.isdisjoint(map(folded, entry)))


def _turn_key(fields: dict[str, Any]) -> str | None:
    return next((key for key in fields if folded(key) in _TURN_KEYS), None)


def _ids(fields: dict[str, Any]) -> dict[str, Any]:
    """A turn's own `id` must not take the place of its chat's."""
    return {"id": fields["id"]} if "id" in fields else {}


def _entries(value: object) -> list[tuple[object, Any]]:
    """A list of turns with their numbers, or nothing if the value is something else, such as a list of labels."""
    if isinstance(value, dict) and all(key.isdecimal() for key in value):
        return list(value.items())
    if isinstance(value, list) and any(isinstance(entry, list | dict) for entry in value):
        return list(enumerate(value, 1))
    return []
