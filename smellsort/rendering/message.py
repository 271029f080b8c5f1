"""Chooses how a message is shown, by its side and its size."""

from collections.abc import Iterable
from functools import lru_cache

from smellsort.chat import Side
from smellsort.rendering.highlighting import Highlighter
from smellsort.rendering.literal import render_chunks, render_literal
from smellsort.rendering.markdown import MarkdownWriter
from smellsort.rendering.parsing import UnrenderableError
from smellsort.rendering.source import Source, Span

MAX_CHARACTERS = 200_000
MAX_LINES = 6_000
_REMEMBERED_CHARACTERS = 10_000


def render_message(
    text: str, side: Side, *, quotes: Iterable[Span] = (), highlight: bool = True, start: int = 0
) -> str:
    """A reply as Markdown, or a prompt as it was typed. `quotes` are (start, end) in code points, and get `<mark>`.

    What is too large or too tangled to format quickly is shown whole, as plain text. A stretch of a
    message begins at `start` in it.
    """
    render = _remembered if len(text) <= _REMEMBERED_CHARACTERS else _render
    return render(text, side, tuple(quotes), highlight, start)


def _render(text: str, side: Side, quotes: tuple[Span, ...], highlight: bool, start: int) -> str:
    source = Source(text, quotes, start)
    if len(text) > MAX_CHARACTERS or source.count_lines(0, len(text)) > MAX_LINES:
        return render_chunks(source, 0, len(text))
    highlighter = Highlighter() if highlight else Highlighter(seconds=0)
    if side == "prompt":
        return render_literal(source, highlighter)
    try:
        return MarkdownWriter(source, highlighter).html()
    except UnrenderableError:
        return render_literal(source, highlighter)


# A session's raters, and then its experts, are shown the same messages.
_remembered = lru_cache(maxsize=1024)(_render)


def render_verbatim(text: str) -> str:
    """Text with no formatting at all, such as a tool's output, folded when it is long."""
    return render_chunks(Source(text), 0, len(text))
