"""A block of code as numbered, coloured lines, folded when it is long."""

from collections.abc import Iterator, Sequence

from smellsort.rendering.highlighting import Colour, Highlighter
from smellsort.rendering.source import Source, Span, fold

FOLD_ABOVE_LINES = 40
LINES_BEFORE_FOLD = 24
FOLD_ABOVE_CHARACTERS = 8_000


def code_figure(source: Source, lines: Sequence[Span], highlighter: Highlighter, *, tag: str, caption: str) -> str:
    """`lines` need not touch: inside a list or a quotation they leave out the indent. `caption` is HTML."""
    start, end = (lines[0][0], lines[-1][1]) if lines else (0, 0)
    colours = highlighter.colours("".join(source.text[low:high] for low, high in lines), tag)
    rows = [
        f'<span class="line" data-n="{index + 1}" data-o="{lines[index][0] + source.shift}">{html}</span>'
        for index, html in enumerate(coloured_lines(source, lines, colours))
    ]
    shown = _lines_shown(lines)
    body = "".join(rows[:shown])
    if shown < len(rows):
        summary = f"{len(rows) - shown:,} more lines" if shown else f"{end - start:,} characters"
        body += fold(summary, "".join(rows[shown:]), is_open=source.is_quoted(lines[shown][0], end))
    return (
        f'<figure class="code" dir="ltr" data-start="{start + source.shift}" data-end="{end + source.shift}">'
        f'<figcaption><span class="code-tag">{caption}</span></figcaption><div class="lines">{body}</div></figure>'
    )


def coloured_lines(source: Source, lines: Sequence[Span], colours: Sequence[Colour]) -> Iterator[str]:
    """The HTML of each line. `colours` count from the start of the lines joined together."""
    index = joined = 0
    for start, end in lines:
        shift, position, pieces = start - joined, start, []
        while index < len(colours) and colours[index][0] + shift < end:
            low, high, css = colours[index]
            low, stop = max(low + shift, start), min(high + shift, end)
            pieces += [source.html(position, low), f'<span class="{css}">{source.html(low, stop)}</span>']
            position = stop
            if high + shift > end:
                break
            index += 1
        yield "".join([*pieces, source.html(position, end)])
        joined += end - start


def _lines_shown(lines: Sequence[Span]) -> int:
    shown = LINES_BEFORE_FOLD if len(lines) > FOLD_ABOVE_LINES else len(lines)
    return next((index for index in range(shown) if lines[index][1] - lines[0][0] > FOLD_ABOVE_CHARACTERS), shown)
