"""Fenced code in a message, with its place in the text.

This scans lines itself because a Markdown parser gives no character offsets, and is too slow to run on every
message of a corpus.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BACKTICKS, _EITHER_MARK = re.compile("```"), re.compile("```|~~~")
_FENCE = re.compile(r"^[ \t>]*(?:[-*+] +|\d{1,3}[.)] +)?(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """`code` is `text[start:end]`. With its fences, the block spans `outer_start` to `outer_end`."""

    tag: str
    code: str
    start: int
    end: int
    outer_start: int
    outer_end: int
    is_closed: bool


def code_blocks(text: str) -> list[CodeBlock]:
    """The fenced blocks of a message. One that is never closed, as in a reply that was cut off, runs to the end."""
    return list(_scan(text)) if "```" in text or "~~~" in text else []


def prose(text: str) -> str:
    """The message without its fenced blocks."""
    pieces, position = [], 0
    for block in code_blocks(text):
        pieces.append(text[position : block.outer_start])
        position = block.outer_end
    return "".join([*pieces, text[position:]])


def _scan(text: str) -> Iterator[CodeBlock]:
    opening: re.Match[str] | None = None
    for fence in _fences(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield _block(text, opening, fence)
            opening = None
    if opening:
        yield _block(text, opening, None)


def _fences(text: str) -> Iterator[re.Match[str]]:
    """Trying the pattern at every place takes many times longer than finding the lines where it can match."""
    end = 0
    marks = _EITHER_MARK if "~~~" in text else _BACKTICKS
    while mark := marks.search(text, end):
        if fence := _FENCE.match(text, text.rfind("\n", 0, mark.start()) + 1):
            yield fence
        if (end := text.find("\n", mark.end())) < 0:
            return


def _block(text: str, opening: re.Match[str], closing: re.Match[str] | None) -> CodeBlock:
    start = min(opening.end() + 1, len(text))
    end, outer_end = closing.span() if closing else (len(text), len(text))
    words = opening[2].split()
    tag = words[0].lower() if words else ""
    return CodeBlock(tag, text[start:end], start, end, opening.start(), outer_end, closing is not None)
