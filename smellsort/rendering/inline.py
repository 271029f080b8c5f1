"""The inside of one paragraph, heading or table cell.

The parser gives no offsets, but its tokens cover their text in order, so a cursor can follow them.
"""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from markdown_it.token import Token

from smellsort.rendering.parsing import UnrenderableError
from smellsort.rendering.source import Source

_LINK_SCHEMES = ("http://", "https://", "mailto:")


class Fragment(NamedTuple):
    """A stretch of the parser's text that is also, letter for letter, in the stored text."""

    parsed: int
    stored: int
    length: int


class InlineWriter:
    def __init__(self, source: Source, token: Token, fragments: Sequence[Fragment]) -> None:
        self._source, self._token, self._fragments = source, token, fragments
        self._cursor = 0
        self._text_from = 0
        self._pieces: list[str] = []
        self._link_ends: list[str] = []

    def html(self) -> str:
        for child in self._token.children or []:
            is_plain = child.type == "text" or (child.type == "text_special" and child.content == child.markup)
            if is_plain and self._token.content.startswith(child.content, self._cursor):
                self._cursor += len(child.content)
                continue
            self._flush()
            self._pieces.append(self._markup(child))
            self._text_from = self._cursor
        self._flush()
        return "".join(self._pieces)

    def _flush(self) -> None:
        self._pieces.append(self._runs(self._text_from, self._cursor))

    def _markup(self, child: Token) -> str:
        match child.type:
            case "text":
                return self._runs(*self._pass(child.content))
            case "text_special":
                start, end = self._pass(child.markup)
                return self._source.stand_in(self._stored(start), self._stored(end - 1) + 1, child.content)
            case "code_inline":
                return self._code(child)
            case "softbreak" | "hardbreak":
                self._pass("\n")
                while self._token.content.startswith((" ", "\t"), self._cursor):
                    self._cursor += 1
                return "<br>"
            case "link_open":
                return self._open_link(str(child.attrs["href"]))
            case "link_close":
                self._cursor = child.meta["end"]
                return self._link_ends.pop()
        self._pass(child.markup)
        return f"<{child.tag}>" if child.nesting > 0 else f"</{child.tag}>"

    def _pass(self, text: str) -> tuple[int, int]:
        start = self._token.content.find(text, self._cursor)
        if start < 0:
            raise UnrenderableError
        self._cursor = start + len(text)
        return start, self._cursor

    def _code(self, child: Token) -> str:
        _, start = self._pass(child.markup)
        if not self._token.content.startswith(child.markup, start + len(child.content)):
            start += 1  # The parser took a space off each end.
        self._cursor = start + len(child.content)
        inner = self._runs(start, self._cursor)
        self._pass(child.markup)
        return f"<code>{inner}</code>"

    def _open_link(self, address: str) -> str:
        self._pass("[")
        quoted = escape(address)
        # A relative address would lead into this site.
        if not address.lower().startswith(_LINK_SCHEMES):
            self._link_ends.append("</span>")
            return f'<span class="dead-link" title="{quoted}">'
        self._link_ends.append("</a>")
        return f'<a href="{quoted}" title="{quoted}" rel="noopener noreferrer nofollow" target="_blank">'

    def _fragment_at(self, position: int) -> int:
        return max(bisect_right(self._fragments, position, key=lambda fragment: fragment.parsed) - 1, 0)

    def _stored(self, position: int) -> int:
        fragment = self._fragments[self._fragment_at(position)]
        return fragment.stored + position - fragment.parsed

    def _runs(self, start: int, end: int) -> str:
        pieces: list[str] = []
        for index in range(self._fragment_at(start), len(self._fragments) if start < end else 0):
            parsed, stored, length = self._fragments[index]
            if parsed >= end:
                break
            if pieces and self._token.content[parsed - 1].isspace():
                pieces.append(" ")  # Inline code that goes on in the next line.
            low, high = max(start, parsed), min(end, parsed + length)
            pieces.append(self._source.run(low - parsed + stored, high - parsed + stored))
        return "".join(pieces)
