"""Text shown as it was typed, with its code set apart. Prompts are not Markdown: it would eat `*`, `#` and indents."""

from collections.abc import Iterator
from dataclasses import dataclass

from smellsort.code_blocks import code_blocks
from smellsort.rendering.code import code_figure
from smellsort.rendering.highlighting import Highlighter
from smellsort.rendering.source import Source, fold
from smellsort.unfenced import unfenced_code

CHUNK_CHARACTERS = 4_000
CHUNK_LINES = 60


@dataclass(frozen=True, slots=True)
class Block:
    """Code from `start` to `end`, inside its fences if it has any."""

    outer_start: int
    start: int
    end: int
    outer_end: int
    tag: str = ""


def find_blocks(text: str, *, pasted: bool) -> Iterator[Block]:
    position = 0
    for fenced in [*code_blocks(text), None]:
        if pasted:
            gap_end = fenced.outer_start if fenced else len(text)
            yield from (Block(start, start, end, end) for start, end in unfenced_code(text, position, gap_end))
        if fenced:
            yield Block(fenced.outer_start, fenced.start, fenced.end, fenced.outer_end, fenced.tag)
            position = fenced.outer_end


def render_literal(source: Source, highlighter: Highlighter) -> str:
    pieces, position = [], 0
    for block in find_blocks(source.text, pasted=True):
        pieces += [_prose(source, position, block.outer_start), _code(source, block, highlighter)]
        position = block.outer_end
    return "".join([*pieces, _prose(source, position, len(source.text))])


def render_chunks(source: Source, start: int, end: int) -> str:
    """The stretch in pieces that a browser can lay out one at a time, all but the first few folded."""
    chunks: list[str] = []
    second_end = position = start
    while position < end:
        # The folded chunks are not limited in lines, or a megabyte of line ends would make thousands.
        stop = _chunk_end(source.text, position, end, limit_lines=len(chunks) < 2)
        chunks.append(f'<div class="literal">{source.run(position, stop)}</div>')
        position = stop
        if len(chunks) == 2:
            second_end = stop
    if len(chunks) <= 2:
        return "".join(chunks)
    rest = fold(f"{end - second_end:,} more characters", "".join(chunks[2:]), is_open=source.is_quoted(second_end, end))
    return "".join([*chunks[:2], rest])


def _chunk_end(text: str, start: int, end: int, *, limit_lines: bool) -> int:
    stop = min(start + CHUNK_CHARACTERS, end)
    if limit_lines and text.count("\n", start, stop) > CHUNK_LINES:
        return stop - len(text[start:stop].split("\n", CHUNK_LINES)[-1])
    if stop == end:
        return end
    return text.rfind("\n", start, stop) + 1 or text.rfind(" ", start, stop) + 1 or stop


def _prose(source: Source, start: int, end: int) -> str:
    stretch = source.text[start:end]
    if not stretch.strip():
        return ""
    return render_chunks(source, end - len(stretch.lstrip("\r\n")), start + len(stretch.rstrip()))


def _code(source: Source, block: Block, highlighter: Highlighter) -> str:
    fence_line = source.text[block.outer_start : block.start].rstrip()
    caption_start = block.outer_start + len(fence_line) - len(fence_line.lstrip(" \t`~"))
    caption = source.run(caption_start, block.outer_start + len(fence_line))
    return code_figure(source, source.lines(block.start, block.end), highlighter, tag=block.tag, caption=caption)
