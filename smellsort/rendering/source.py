"""A stored message, and the one way in which a stretch of it becomes HTML."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from html import escape

Span = tuple[int, int]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Source:
    """`text` begins at `shift` in the stored text. `quotes` count in the stored text, and other offsets in `text`."""

    def __init__(self, text: str, quotes: Iterable[Span] = (), shift: int = 0) -> None:
        # Browsers drop NUL, which would shift every later offset.
        self.text = text.replace("\0", "\ufffd")
        self._quote_edges = [edge - shift for edge in _merged_edges(quotes)]
        self.shift = shift

    def html(self, start: int, end: int) -> str:
        """The escaped stretch, with its quoted parts marked."""
        if not self._quote_edges:
            return escaped(self.text[start:end])
        pieces, edges = [], self._quote_edges
        index = bisect_right(edges, start)
        while start < end:
            stop = min(edges[index], end) if index < len(edges) else end
            piece = escaped(self.text[start:stop])
            pieces.append(f"<mark>{piece}</mark>" if index % 2 else piece)
            start, index = stop, index + 1
        return "".join(pieces)

    def run(self, start: int, end: int) -> str:
        return f'<span data-o="{start + self.shift}">{self.html(start, end)}</span>' if start < end else ""

    def stand_in(self, start: int, end: int, shown: str) -> str:
        """Text that is displayed in place of the stretch."""
        inner = f"<mark>{escaped(shown)}</mark>" if self.is_quoted(start, end) else escaped(shown)
        return f'<span data-o="{start + self.shift}" data-e="{end + self.shift}">{inner}</span>'

    def is_quoted(self, start: int, end: int) -> bool:
        index = bisect_right(self._quote_edges, start)
        return index % 2 == 1 or (index < len(self._quote_edges) and self._quote_edges[index] < end)

    def lines(self, start: int, end: int) -> list[Span]:
        """The lines of the stretch, each with its line end."""
        return [line.span() for line in _LINE.finditer(self.text, start, end)]

    def count_lines(self, start: int, end: int) -> int:
        """An upper bound on `len(self.lines(start, end))`, found without building them."""
        count = self.text.count
        return count("\n", start, end) + count("\r", start, end) - count("\r\n", start, end) + 1


def escaped(text: str) -> str:
    # An HTML parser turns a literal CRLF into one character, but keeps a CR that is written as a reference.
    return escape(text, quote=False).replace("\r", "&#13;")


def fold(summary: str, inner: str, *, is_open: bool = False) -> str:
    return f'<details class="fold"{" open" if is_open else ""}><summary>{summary}</summary>{inner}</details>'


def _merged_edges(quotes: Iterable[Span]) -> list[int]:
    edges: list[int] = []
    for start, end in sorted(quote for quote in quotes if quote[0] < quote[1]):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return edges
