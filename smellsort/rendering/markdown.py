"""A reply's Markdown as HTML: the blocks, and where in the stored text the content of each one is."""

import re

from markdown_it.token import Token

from smellsort.rendering.code import code_figure
from smellsort.rendering.highlighting import Highlighter
from smellsort.rendering.inline import Fragment, InlineWriter
from smellsort.rendering.parsing import UnrenderableError, parse
from smellsort.rendering.source import Source, Span

_TAKES_DIRECTION = {"p", "ul", "ol", "blockquote", "th", "td"}
_CELL_PARTS = re.compile(r"\||[^|]+")


class MarkdownWriter:
    def __init__(self, source: Source, highlighter: Highlighter) -> None:
        self._source, self._highlighter = source, highlighter
        self._lines = source.lines(0, len(source.text))
        self._unread_row: Span = (0, 0)

    def html(self) -> str:
        tokens = parse(self._source.text)
        return "".join(self._block(token, tokens[index - 1]) for index, token in enumerate(tokens))

    def _block(self, token: Token, previous: Token) -> str:
        match token.type:
            case "inline":
                return InlineWriter(self._source, token, self._fragments(token, previous)).html()
            case "fence" | "code_block":
                return self._code(token)
            case "tr_open":
                self._unread_row = self._lines[_first_line(token)]
            case "tr_close":
                return self._surplus_cells() + "</tr>"
        return "" if token.hidden else _tag(token)

    def _fragments(self, token: Token, parent: Token) -> list[Fragment]:
        if parent.tag in ("th", "td"):
            return self._cell_fragments(token.content)
        first = _first_line(token)
        if parent.markup.startswith("#"):
            start, end = self._lines[first]
            after_marker = self._find(parent.markup, start, end) + len(parent.markup)
            return [Fragment(0, self._find(token.content, after_marker, end), len(token.content))]
        fragments, parsed = [], 0
        for number, line in enumerate(token.content.split("\n"), first):
            content = line.lstrip(" \t")
            stored = self._find(content, *self._lines[number], last=True)
            fragments.append(Fragment(parsed + len(line) - len(content), stored, len(content)))
            parsed += len(line) + 1
        return fragments

    def _cell_fragments(self, content: str) -> list[Fragment]:
        fragments = []
        # A pipe within a cell has lost its backslash, so the text on each side is found apart.
        for part in _CELL_PARTS.finditer(content):
            start, end = self._unread_row
            is_pipe = part[0] == "|"
            stored = self._find("\\|", start, end) + 1 if is_pipe else self._find(part[0], start, end)
            fragments.append(Fragment(part.start(), stored, len(part[0])))
            self._unread_row = (stored + len(part[0]), end)
        return fragments

    def _surplus_cells(self) -> str:
        """The parser drops cells beyond the header's, and a reader must not miss what they say."""
        start, end = self._unread_row
        rest = self._source.text[start:end].lstrip("> \t|")
        start = end - len(rest)
        run = self._source.run(start, start + len(rest.rstrip("| \t\r\n")))
        return f'<td dir="auto">{run}</td>' if run else ""

    def _code(self, token: Token) -> str:
        first, info, caption = _first_line(token), token.info.strip(), ""
        if token.type == "fence":
            start = self._find(info, *self._lines[first], last=True)
            caption = self._source.run(start, start + len(info))
            first += 1
        contents = token.content.removesuffix("\n").split("\n") if token.content else []
        lines = [self._code_line(content, line) for content, line in zip(contents, self._lines[first:], strict=False)]
        tag = info.split()[0].lower() if info else ""
        return code_figure(self._source, lines, self._highlighter, tag=tag, caption=caption)

    def _code_line(self, content: str, line: Span) -> Span:
        stored = self._source.text[line[0] : line[1]].rstrip("\r\n")
        if not stored.endswith(content):
            content = content.lstrip(" ")  # The parser wrote part of a tab as spaces.
        if not stored.endswith(content):
            raise UnrenderableError
        return line[0] + len(stored) - len(content), line[1]

    def _find(self, part: str, start: int, end: int, *, last: bool = False) -> int:
        text = self._source.text
        found = text.rfind(part, start, end) if last else text.find(part, start, end)
        if found < 0:
            raise UnrenderableError
        return found


def _first_line(token: Token) -> int:
    if token.map is None:
        raise UnrenderableError
    return token.map[0]


def _tag(token: Token) -> str:
    """Tags come from the parser's fixed set, and no attribute is copied from the text."""
    if token.type.startswith("heading"):
        # A reply's headings are no part of the outline of the page that shows it.
        return f'<p class="heading {token.tag}" dir="auto">' if token.nesting > 0 else "</p>"
    if token.nesting < 0:
        return "</table></div>" if token.tag == "table" else f"</{token.tag}>"
    if token.tag == "table":
        return '<div class="message-table"><table>'
    if token.tag == "li" and token.info:
        return f'<li value="{int(token.info)}">'
    direction = ' dir="auto"' if token.tag in _TAKES_DIRECTION else ""
    alignment = str(token.attrs.get("style", "")).removeprefix("text-align:")
    return f'<{token.tag}{direction} class="align-{alignment}">' if alignment else f"<{token.tag}{direction}>"
