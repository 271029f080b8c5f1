"""The records of JSON Lines, a JSON array or single objects, streamed, with a bad record costing only itself."""

import io
import json
import re
from collections.abc import Callable, Collection, Generator, Iterator
from typing import IO, Any

import orjson

from smellsort.readers import limits
from smellsort.readers.records import Record, Skip

_BLOCK = 1 << 20
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|```\w*|(?://|#).*\n)*")
_OPENING = re.compile(r'\{\s*["}\']|\[\s*[\[\]{]|[\[{]\s*$')
_OBJECT_START = re.compile(r'\{\s*"')
_FIRST_KEY = re.compile(r'\{\s*"([^"\\]*)"\s*:\s*\[')


def looks_like_json(head: str) -> bool:
    opens = _OPENING.match(head, _skip_between(head, 0))
    return bool(opens) or any(line.startswith('{"') and line.endswith("}") for line in head.splitlines()[:3])


def is_json_lines(head: str, envelopes: Collection[str]) -> bool:
    first, *rest = head[_skip_between(head, 0) :].strip().split("\n", 5)[:5]
    if not rest:
        return first.startswith("{") and not _envelope(first, 0, envelopes) and "\r" not in first
    if first.startswith("["):
        return first.rstrip().endswith("]") and rest[0].startswith("[")
    if first.rstrip().endswith(("{", "[", ",")) and not rest[0].startswith('{"'):
        return False
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in [first, *rest])


def line_records(stream: IO[bytes], first_line: int = 1, size: int | None = None) -> Iterator[Record | Skip]:
    """The lines of UTF-8 in the next `size` bytes, or to the end."""
    number, read = first_line - 1, 0
    while (size is None or read < size) and (line := stream.readline(limits.MAX_RECORD_BYTES)):
        number += 1
        read += len(line)
        if len(line) == limits.MAX_RECORD_BYTES and not line.endswith(b"\n"):
            yield Skip(f"line {number}", limits.RECORD_TOO_LARGE)
            while line and not line.endswith(b"\n"):
                read += len(line := stream.readline(_BLOCK))
            continue
        if line.isspace():
            continue
        try:
            yield Record(f"line {number}", orjson.loads(line))
        except orjson.JSONDecodeError:
            yield from _untidy_line(line, f"line {number}")


def _untidy_line(line: bytes, where: str) -> Iterator[Record | Skip]:
    """The standard library is slower, but takes lone surrogates, NaN and raw control characters."""
    text = _decoded(line)
    position = _skip_between(text, 0)
    while position < len(text):
        try:
            value, end = _DECODER.raw_decode(text, position)
        except RecursionError:
            yield Skip(where, limits.NESTED_TOO_DEEPLY)
            return
        except ValueError as error:
            is_cut = not line.endswith(b"\n") and _ran_out(error, text)
            yield Skip(where, limits.CUT_OFF if is_cut else _invalid(error))
            return
        yield Record(where, value)
        position = _skip_between(text, end)


def _decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        text = line.decode("utf-8", "replace")
        return line.decode("cp1252", "replace") if text.replace("\ufffd", "").isascii() else text


def _skip_between(text: str, position: int) -> int:
    return between.end() if (between := _BETWEEN.match(text, position)) else position


def _envelope(text: str, position: int, envelopes: Collection[str]) -> re.Match[str] | None:
    opening = _FIRST_KEY.match(text, position)
    return opening if opening and opening[1] in envelopes else None


def _ran_out(error: ValueError, text: str) -> bool:
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or error.pos >= len(text) - 9


def _invalid(error: ValueError) -> str:
    return f"The record is not valid JSON ({getattr(error, 'msg', str(error)[:60]).removesuffix(' at')})."


class _UnreadableError(Exception):
    pass


class _Window:
    """The part of a long text that is being parsed."""

    def __init__(self, source: IO[str]) -> None:
        self.source, self.text, self.position = source, "", 0
        self._line, self._counted = 1, 0

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    def grow(self) -> bool:
        more = self.source.read(max(_BLOCK, len(self.text) - self.position))
        if more:
            self._line = self.line
            self.text, self.position, self._counted = self.text[self.position :] + more, 0, 0
        return bool(more)

    def peek(self) -> str:
        while True:
            self.position = _skip_between(self.text, self.position)
            if self.position < len(self.text) or not self.grow():
                return self.text[self.position : self.position + 1]

    def value(self) -> Any:
        while True:
            try:
                value, self.position = _DECODER.raw_decode(self.text, self.position)
            except RecursionError:
                raise _UnreadableError(limits.NESTED_TOO_DEEPLY) from None
            except ValueError as error:
                if not _ran_out(error, self.text):
                    raise _UnreadableError(_invalid(error)) from None
                if len(self.text) - self.position >= limits.MAX_RECORD_BYTES:
                    raise _UnreadableError(limits.RECORD_TOO_LARGE) from None
                if not self.grow():
                    is_closed = self.text.rstrip().endswith("]") and getattr(error, "pos", 0) < len(self.text.rstrip())
                    is_cut = not is_closed or "Unterminated" in str(error)
                    raise _UnreadableError(limits.CUT_OFF if is_cut else _invalid(error)) from None
            else:
                return value

    def recover(self, is_record: Callable[[Any], bool]) -> bool:
        """Moves on to the next object that is a whole record, if there is one."""
        self.position += 1
        while True:
            found = _OBJECT_START.search(self.text, self.position)
            if not found:
                self.position = max(self.position, len(self.text) - 200)
                if not self.grow():
                    return False
                continue
            self.position = found.start()
            try:
                start = self._start_of(is_record)
            except _UnreadableError as error:
                # Trying every level of a deep record in turn would take quadratic time.
                self.position += 2000 if str(error) == limits.NESTED_TOO_DEEPLY else 1
                self.position = min(self.position, len(self.text))
                continue
            if start is not None:
                self.position = start
                return True

    def _start_of(self, is_record: Callable[[Any], bool]) -> int | None:
        start, text = self.position, self.text
        return (start if self.text is text else 0) if is_record(self.value()) else None


def document_records(
    stream: IO[bytes], encoding: str, envelopes: Collection[str], is_record: Callable[[Any], bool]
) -> Generator[Record | Skip, None, None]:
    """The items of arrays, and objects that follow one another, however they are laid out in lines."""
    text = io.TextIOWrapper(stream, encoding=encoding, errors="replace")
    try:
        yield from _values(_Window(text), envelopes, is_record)
    finally:
        if not stream.closed:
            text.detach()


def _values(window: _Window, envelopes: Collection[str], is_record: Callable[[Any], bool]) -> Iterator[Record | Skip]:
    number, in_array = 0, False
    window.peek()
    if envelope := _envelope(window.text, window.position, envelopes):
        window.position = envelope.end() - 1
    while first := window.peek():
        if first == ("]" if in_array else "["):
            if in_array and envelope:
                return
            in_array = not in_array
            window.position += 1
            continue
        number += 1
        where = f"record {number} (line {window.line})"
        try:
            yield Record(where, window.value())
        except _UnreadableError as error:
            yield Skip(where, str(error))
            if str(error) == limits.CUT_OFF or not window.recover(is_record):
                return
    if in_array:
        yield Skip(f"after record {number}", limits.CUT_OFF)
