"""ShareGPT. Its common dump cuts a long chat into overlapping pieces named `<conversation>_<message offset>`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from smellsort.chat import Conversation
from smellsort.readers.grouping import grouped
from smellsort.readers.messages import fenced, listed_messages, plain_text, role_of
from smellsort.readers.records import Fields, Format, Found, Record, attempt, fields
from smellsort.readers.turns import Part, conversation

_PIECE_ID = re.compile(r"(.+)_(0|[1-9]\d{0,3})")
_PAGE_HTML = re.compile(r'\s*<div(?: class="[^"]*\b(?:markdown|prose)\b[^"]*">|>\s*<p>.*</div>\s*$)', re.DOTALL)


class _Piece(NamedTuple):
    offset: int
    where: str
    record: Fields


def gather(records: Iterable[Record]) -> Iterator[Found]:
    # Whole chats need no waiting, so they are read until the first piece turns up.
    remaining = iter(records)
    for first in remaining:
        if _piece_id(first.value):
            for key, pieces in grouped(_keyed(first, remaining)):
                for piece in _rejoined(key, pieces):
                    yield from attempt(piece.where, _convert, piece.record)
        else:
            yield from attempt(first.where, _convert, first.value)


def _piece_id(record: Fields) -> re.Match[str] | None:
    is_sound = isinstance(record.get("id"), str) and isinstance(record.get("conversations"), list)
    return _PIECE_ID.fullmatch(record["id"]) if is_sound else None


def _keyed(first: Record, rest: Iterable[Record]) -> Iterator[tuple[str, _Piece]]:
    for number, (where, record) in enumerate(chain([first], rest)):
        named = _piece_id(record)
        kept = {key: record[key] for key in ("id", "conversations", "model", "system") if key in record}
        yield (named[1], _Piece(int(named[2]), where, kept)) if named else (f"\0{number}", _Piece(-1, where, kept))


def _rejoined(key: str, pieces: list[_Piece]) -> list[_Piece]:
    """Runs of pieces that fit together. Ids such as `chat_1` and `chat_2` only look like pieces, and stay apart."""
    runs: list[_Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.offset):
        if piece.offset < 0:
            return pieces
        messages = piece.record["conversations"]
        so_far = runs[-1].record["conversations"] if runs else []
        if runs and (start := piece.offset - runs[-1].offset) <= len(so_far):
            if any(_said(a) != _said(b) for a, b in zip(so_far[start:], messages, strict=False)):
                return pieces
            so_far += messages[len(so_far) - start :]
        elif messages:
            runs.append(piece._replace(record={**piece.record, "conversations": list(messages)}))
    if runs and (runs[0].offset == 0 or len(runs) < len(pieces)):
        runs[0].record["id"] = key
    return runs or pieces[:1]


def _said(message: object) -> tuple[object, object]:
    return role_of(fields(message).get("from")), fields(message).get("value")


def _convert(record: Fields) -> list[Conversation]:
    items = record.get("conversations")
    has_roles = isinstance(items, list) and bool(items) and "role" in fields(items[0])
    messages = listed_messages(items) if has_roles else listed_messages(items, "from", "value")
    system: list[Part] = [("system", plain_text(record["system"]), "")] if record.get("system") else []
    tidied = [
        ("assistant", _markdown(part[1]), "") if isinstance(part, tuple) and part[0] == "assistant" else part
        for part in messages
    ]
    return [conversation(record.get("id"), system + tidied, model=record.get("model"))]


def _markdown(text: str) -> str:
    """Raw dumps hold each reply as the page showed it. Other replies that hold HTML are left alone."""
    if not _PAGE_HTML.match(text):
        return text
    from markdownify import MarkdownConverter

    def convert_pre(element: Any, *_: Any, **__: Any) -> str:
        code = element.find("code") or element  # The rest is the language's name and a "Copy code" button.
        tags = [name.removeprefix("language-") for name in code.get("class", []) if name.startswith("language-")]
        return f"\n\n{fenced(code.get_text(), tags[0] if tags else '')}\n\n"

    converter: Any = MarkdownConverter(heading_style="ATX", bullets="-", escape_underscores=False)
    converter.convert_pre = convert_pre
    return converter.convert(text).strip()


FORMAT = Format("sharegpt", "ShareGPT", lambda record: "conversations" in record, gather=gather)
