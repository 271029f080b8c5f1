"""A block of code as a unified diff against another."""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel

from smellsort.diffs import CONTEXT_LINES, MAX_LINES, Hunk, hunks
from smellsort.errors import InputError
from smellsort.rendering.code import coloured_lines
from smellsort.rendering.highlighting import Colour
from smellsort.rendering.source import Source, fold

MAX_LINE_FOR_WORDS = 400

_WORD = re.compile(r"\w+|\s+|.")


class _Version:
    def __init__(self, code: str) -> None:
        self.source = Source(code)
        self.spans = self.source.lines(0, len(code))
        self.lines = [code[start:end].rstrip() for start, end in self.spans]
        # A block inside a list is indented as a whole, which is no change to the code.
        indent = min((len(line) - len(line.lstrip()) for line in self.lines if line), default=0)
        self.keys = [line[indent:] for line in self.lines]

    def html(self, index: int, changed: Sequence[Colour] = ()) -> str:
        return next(coloured_lines(self.source, [self.spans[index]], changed))


def count_changes(old: str, new: str) -> tuple[int, int]:
    """The numbers of lines added and removed."""
    before, after = _Version(old).keys, _Version(new).keys
    if max(len(before), len(after)) > MAX_LINES:
        return (0, 0) if before == after else (len(after), len(before))
    common = (len(before) + len(after) - Indel.distance(before, after)) // 2
    return len(after) - common, len(before) - common


def render_diff(old: str, new: str, *, start: int = 0) -> str:
    """`new` begins at `start` in its message. Its lines carry their offsets, so they can be quoted from the diff."""
    if any(Source(code).count_lines(0, len(code)) > MAX_LINES for code in (old, new)):
        raise InputError(f"Blocks of more than {MAX_LINES:,} lines cannot be compared.")
    before, after = _Version(old), _Version(new)
    rows = (
        _same(hunk, after, start) if hunk.is_same else _changed(hunk, before, after, start)
        for hunk in hunks(before.keys, after.keys)
    )
    return f'<div class="diff" dir="ltr">{"".join(rows)}</div>'


def _same(hunk: Hunk, after: _Version, start: int) -> str:
    rows = [
        diff_row("div", old + 1, new + 1, after.html(new), start + after.spans[new][0])
        for old, new in zip(hunk.old, hunk.new, strict=True)
    ]
    hidden = rows[CONTEXT_LINES:-CONTEXT_LINES]
    if len(hidden) <= CONTEXT_LINES:
        return "".join(rows)
    folded = fold(f"{len(hidden):,} unchanged lines", "".join(hidden))
    return "".join([*rows[:CONTEXT_LINES], folded, *rows[-CONTEXT_LINES:]])


def _changed(hunk: Hunk, before: _Version, after: _Version, start: int) -> str:
    old_words, new_words = {}, {}
    for old, new in zip(hunk.old, hunk.new, strict=False):
        old_words[old], new_words[new] = changed_words(before.lines[old], after.lines[new])
    removed = (diff_row("del", old + 1, "", before.html(old, old_words.get(old, ()))) for old in hunk.old)
    added = (
        diff_row("ins", "", new + 1, after.html(new, new_words.get(new, ())), start + after.spans[new][0])
        for new in hunk.new
    )
    return "".join([*removed, *added])


def changed_words(old: str, new: str) -> tuple[list[Colour], list[Colour]]:
    if max(len(old), len(new)) > MAX_LINE_FOR_WORDS or Indel.normalized_similarity(old.strip(), new.strip()) < 0.5:
        return [], []
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, words))] for words in (old_words, new_words))
    changed = [hunk for hunk in hunks(old_words, new_words) if not hunk.is_same]
    return (
        [(old_at[hunk.old.start], old_at[hunk.old.stop], "word") for hunk in changed if hunk.old],
        [(new_at[hunk.new.start], new_at[hunk.new.stop], "word") for hunk in changed if hunk.new],
    )


def diff_row(tag: str, old_number: int | str, new_number: int | str, html: str, offset: int | None = None) -> str:
    place = "" if offset is None else f' data-o="{offset}"'
    return f'<{tag} class="diff-row" data-old="{old_number}" data-new="{new_number}"><span{place}>{html}</span></{tag}>'
