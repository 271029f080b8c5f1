"""Two texts as the lines of a unified diff."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from smellsort.chat import Edit

CONTEXT_LINES = 3
# Aligning takes memory in proportion to the product of the two lengths.
MAX_LINES = 6_000

_LINE_END = re.compile(r"\r\n?|\n")


class Hunk(NamedTuple):
    is_same: bool
    old: range
    new: range


class DiffLine(NamedTuple):
    """A line's numbers are None on the side that lacks it, and where the log does not tell. `@` stands for a gap."""

    sign: Literal[" ", "-", "+", "@"]
    text: str
    old_number: int | None = None
    new_number: int | None = None


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    if min(len(old), len(new)) > MAX_LINES:
        yield Hunk(False, range(len(old)), range(len(new)))
        return
    old_at = new_at = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if block.a > old_at or block.b > new_at:
            yield Hunk(False, range(old_at, block.a), range(new_at, block.b))
        old_at, new_at = block.a + block.size, block.b + block.size
        if block.size:
            yield Hunk(True, range(block.a, old_at), range(block.b, new_at))


def split_lines(text: str) -> list[str]:
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def diff_lines(edit: Edit) -> list[DiffLine]:
    """The changed lines, with a few unchanged ones around each change."""
    old, new = split_lines(edit.before or ""), split_lines(edit.after)
    first = edit.line if edit.extent == "part" else 1

    def number(index: int) -> int | None:
        return None if first is None else first + index

    lines: list[DiffLine] = []
    for hunk in hunks(old, new):
        if not hunk.is_same:
            lines += (DiffLine("-", old[index], old_number=number(index)) for index in hunk.old)
            lines += (DiffLine("+", new[index], new_number=number(index)) for index in hunk.new)
            continue
        same = [DiffLine(" ", old[a], number(a), number(b)) for a, b in zip(hunk.old, hunk.new, strict=True)]
        is_last = (hunk.old.stop, hunk.new.stop) == (len(old), len(new))
        head = CONTEXT_LINES if lines else 0
        tail = 0 if is_last else CONTEXT_LINES
        hidden = len(same) - head - tail
        if hidden > CONTEXT_LINES:
            same[head : head + hidden] = [DiffLine("@", f"@ {hidden} unchanged lines")]
        lines += same
    return lines
