"""The tree of codes as a figure for a paper."""

from __future__ import annotations

import textwrap
import unicodedata
from typing import TYPE_CHECKING

from smellsort import figures
from smellsort.codebook.tree import Code, Codebook

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches, which are also the drawing's units.
_CHARACTER, _LINE, _PADDING, _ROW_GAP, _COLUMN_GAP = 0.075, 0.155, 0.08, 0.07, 0.36
_WRAP = 32
_ROOT = ""


def tree_figure(book: Codebook, file_format: str = "svg") -> bytes:
    layout = _Layout(book)
    return figures.render(layout.draw, size=(layout.width + 0.2, layout.height + 0.2), file_format=file_format)


class _Layout:
    """Left to right: a column for each depth, a row for each leaf, and a parent level with the middle of its family."""

    def __init__(self, book: Codebook) -> None:
        self.book = book
        self.lines = {_ROOT: _wrap(book.name, 14)} | {code.key: _wrap(code.name, _WRAP) for code in book.codes}
        self.depths = {_ROOT: 0} | {code.key: len(book.path(code.key)) for code in book.codes}
        self.columns = [0.0] * (max(self.depths.values()) + 1)
        for key, depth in self.depths.items():
            widest = max(map(_cells, self.lines[key])) * _CHARACTER + 2 * _PADDING
            self.columns[depth] = max(self.columns[depth], widest)
        self.middles: dict[str, float] = {}
        self.height = self._place(_ROOT, 0)
        self.width = self._left(len(self.columns)) - _COLUMN_GAP

    def draw(self, figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1))
        figure.set_layout_engine("none")
        axes.set(xlim=(-0.1, self.width + 0.1), ylim=(self.height + 0.1, -0.1))
        axes.set_axis_off()
        self._box(axes, _ROOT, figures.INK, shaded=True)
        tops = [code.key for code in self.book.children()]
        for code in self.book.codes:
            colour = figures.PALETTE[tops.index(self.book.path(code.key)[0].key) % len(figures.PALETTE)]
            self._box(axes, code.key, colour, shaded=not code.codable)
            self._branch(axes, code)

    def _place(self, key: str, top: float) -> float:
        """Places a code and its family from `top` down, and gives the next free height."""
        own = self._box_height(key) + _ROW_GAP
        children = self.book.children(key)
        bottom = top
        for child in children:
            bottom = self._place(child.key, bottom)
        middle = (self.middles[children[0].key] + self.middles[children[-1].key]) / 2 if children else top
        self.middles[key] = max(middle, top + own / 2)
        return max(bottom, self.middles[key] + own / 2) + (_ROW_GAP if children and key else 0)

    def _left(self, depth: int) -> float:
        return sum(self.columns[:depth]) + depth * _COLUMN_GAP

    def _box_height(self, key: str) -> float:
        return len(self.lines[key]) * _LINE + _PADDING

    def _box(self, axes: Axes, key: str, colour: str, *, shaded: bool) -> None:
        from matplotlib.patches import FancyBboxPatch

        depth, middle, height = self.depths[key], self.middles[key], self._box_height(key)
        left = self._left(depth)
        box = FancyBboxPatch((left, middle - height / 2), self.columns[depth], height, "round,pad=0,rounding_size=0.04")
        box.set(facecolor=(colour, 0.13) if shaded else "white", edgecolor=colour, linewidth=0.8)
        axes.add_patch(box)
        axes.text(left + _PADDING, middle, "\n".join(self.lines[key]), va="center")

    def _branch(self, axes: Axes, code: Code) -> None:
        end = self._left(self.depths[code.key])
        start, bend = end - _COLUMN_GAP, end - _COLUMN_GAP / 2
        parent, child = self.middles[code.parent], self.middles[code.key]
        axes.plot([start, bend, bend, end], [parent, parent, child, child], color=figures.MUTED, linewidth=0.7)


def _wrap(name: str, width: int) -> list[str]:
    return textwrap.wrap(figures.label(name, width=3 * _WRAP), width) or [""]


def _cells(line: str) -> float:
    return sum(1.7 if unicodedata.east_asian_width(c) in "WF" else 1.25 if c.isupper() else 0.92 for c in line)
