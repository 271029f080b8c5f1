"""An action's edits as coloured diffs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from smellsort.course import Action, file_name
from smellsort.diffs import DiffLine
from smellsort.rendering.code import coloured_lines
from smellsort.rendering.diff import changed_words, diff_row
from smellsort.rendering.highlighting import Colour, Highlighter
from smellsort.rendering.source import Source, fold

FOLD_ABOVE_ROWS = 60
ROWS_BEFORE_FOLD = 40

_TAGS = {" ": "div", "-": "del", "+": "ins", "@": "header"}


def render_edits(action: Action, source: Source, highlighter: Highlighter) -> str:
    """`source` is the action's text, which begins with its diffs."""
    rows: list[tuple[int, str]] = []
    position = 0
    for edit, lines in zip(action.edits, action.diffs, strict=True):
        starts = list(accumulate((len(line.text) + 2 for line in lines), initial=position))
        spans = [(start, min(end, len(action.request))) for start, end in pairwise(starts)]
        colours = _overlaid(_syntax(lines, edit.file, highlighter), list(_words(lines, starts)))
        for line, (start, _), html in zip(lines, spans, coloured_lines(source, spans, colours), strict=True):
            rows.append((start, diff_row(_TAGS[line.sign], line.old_number or "", line.new_number or "", html, start)))
        position = starts[-1]
    if len(action.files) == 1 and not source.is_quoted(0, len(action.diffs[0][0].text)):
        del rows[0]  # The step's heading names the file.
    shown = ROWS_BEFORE_FOLD if len(rows) > FOLD_ABOVE_ROWS else len(rows)
    body = "".join(html for _, html in rows[:shown])
    if rest := rows[shown:]:
        is_quoted = source.is_quoted(rest[0][0], position)
        body += fold(f"{len(rest):,} more lines", "".join(html for _, html in rest), is_open=is_quoted)
    return f'<div class="diff edit" dir="ltr">{body}</div>' if body else ""


def _syntax(lines: Sequence[DiffLine], file: str, highlighter: Highlighter) -> list[Colour]:
    """Signs and headings are blanked, so that the lexer sees code alone at the same offsets."""
    code = "".join(" " * (len(line.text) + 1) + "\n" if line.sign == "@" else f" {line.text}\n" for line in lines)
    return highlighter.colours(code, file_name(file) or "text")


def _words(lines: Sequence[DiffLine], starts: Sequence[int]) -> Iterator[Colour]:
    """Where added lines follow removed ones, the words that differ."""
    runs = [list(run) for _, run in groupby(range(len(lines)), key=lambda index: lines[index].sign)]
    for removed, added in pairwise(runs):
        if (lines[removed[0]].sign, lines[added[0]].sign) != ("-", "+"):
            continue
        for pair in zip(removed, added, strict=False):
            for index, words in zip(pair, changed_words(*(lines[index].text for index in pair)), strict=True):
                shift = starts[index] - starts[0] + 1
                yield from ((start + shift, end + shift, css) for start, end, css in words)


def _overlaid(under: list[Colour], over: list[Colour]) -> list[Colour]:
    """Both layers as one, in order, with both classes where they meet."""
    if not (under and over):
        return under or sorted(over)
    changes = [(end, False, css) for _, end, css in under + over] + [
        (start, True, css) for start, _, css in under + over
    ]
    merged: list[Colour] = []
    active: list[str] = []
    for (position, begins, css), (following, _, _) in pairwise(sorted(changes)):
        (active.append if begins else active.remove)(css)
        if active and following > position:
            merged.append((position, following, " ".join(active)))
    return merged
