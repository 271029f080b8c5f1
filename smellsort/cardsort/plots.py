"""The heat map, the dendrogram and the saturation curve. With many cards they name clusters in place of cards."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from smellsort.cardsort.analysis import Analysis
from smellsort.cardsort.clusters import Cluster
from smellsort.cardsort.consensus import Dendrogram
from smellsort.cardsort.saturation import Saturation
from smellsort.figures import ACCENT, INK, MUTED, PALETTE, RULE, label, render
from smellsort.plurals import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_ROWS = 70
_ROW_INCHES = 0.17


def heat_map(
    analysis: Analysis, *, count: int | None = None, titles: Mapping[str, str] | None = None, file_format: str = "svg"
) -> bytes:
    """Co-occurrence in the dendrogram's order, with the clusters of the cut outlined. `titles` renames cards."""
    from matplotlib import colormaps
    from matplotlib.patches import Rectangle

    order, clusters = analysis.dendrogram.order, analysis.clusters(count)
    starts = [0, *accumulate(len(cluster.cards) for cluster in clusters)]
    by_card = len(order) <= MOST_ROWS
    side = max(3.0, _ROW_INCHES * len(order)) if by_card else 8.0

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        shares = analysis.cooccurrence.share[np.ix_(order, order)]
        colours = colormaps["Blues"].with_extremes(bad=RULE)
        edge = len(order)
        image = axes.imshow(shares, cmap=colours, vmin=0, vmax=1, extent=(0, edge, edge, 0), interpolation="none")
        for start, cluster in zip(starts, clusters, strict=False):
            if (size := len(cluster.cards)) > 1:
                axes.add_patch(Rectangle((start, start), size, size, fill=False, color=PALETTE[1], linewidth=0.8))
        if by_card:
            names = [f"{_title(analysis, index, titles)}  {row}" for row, index in enumerate(order, 1)]
            axes.set_yticks(np.arange(edge) + 0.5, names, fontsize=8)
            axes.set_xticks(np.arange(edge) + 0.5, [str(row + 1) for row in range(edge)], fontsize=6.5)
        else:
            axes.set_yticks(*_cluster_ticks(clusters, starts), fontsize=8)
            axes.set_xlabel(f"{edge:,} cards, in the dendrogram's order")
        axes.tick_params(length=2)
        figure.colorbar(image, ax=axes, shrink=0.6, aspect=30, label="Share of sorters who put the two together")

    return render(draw, size=(side + 3.4, side + 0.5), file_format=file_format)


def _cluster_ticks(clusters: list[Cluster], starts: list[int]) -> tuple[list[float], list[str]]:
    """Names for as many clusters as there is room for, the largest first."""
    ticks: dict[float, str] = {}
    for number, cluster in sorted(enumerate(clusters), key=lambda each: -len(each[1].cards)):
        middle = starts[number] + len(cluster.cards) / 2
        if len(cluster.cards) > 1 and all(abs(middle - taken) >= starts[-1] / MOST_ROWS for taken in ticks):
            ticks[middle] = f"{label(cluster.name, width=30)} ({len(cluster.cards)})"
    return list(ticks), list(ticks.values())


def dendrogram(
    analysis: Analysis, *, count: int | None = None, titles: Mapping[str, str] | None = None, file_format: str = "svg"
) -> bytes:
    """The tree with its cut. A large deck shows the top of it, and each leaf is then a group of cards."""
    tree = analysis.dendrogram
    count = tree.majority_cut if count is None else count
    rows = _rows_shown(tree, count)
    leaves = tree.cut_indexes(rows)
    names = [
        _title(analysis, members[0], titles) if len(members) == 1 else f"{label(group.name)} ({len(members)} cards)"
        for members, group in zip(leaves, analysis.clusters(rows), strict=True)
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _draw_branches(axes, analysis, leaves, count)
        axes.axvline(tree.height(count), color=INK, linestyle="--", linewidth=0.8)
        axes.set_title(f"Cut at {counted(count, 'cluster')}")
        axes.set_yticks(range(rows), names, fontsize=8)
        axes.set(xlim=(-0.01, 1.01), ylim=(rows - 0.4, -0.6), xlabel="Share of sorters who kept the cards apart")
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)

    return render(draw, size=(7.5, 1.1 + _ROW_INCHES * rows), file_format=file_format)


def _rows_shown(tree: Dendrogram, count: int) -> int:
    if len(tree.cards) <= MOST_ROWS:
        return len(tree.cards)
    rows = min(max(count, MOST_ROWS), 2 * MOST_ROWS)
    # Of groups that are equally close, either all are opened or none.
    while rows > count and tree.is_tied(rows):
        rows -= 1
    return rows


def _draw_branches(axes: Axes, analysis: Analysis, leaves: list[list[int]], count: int) -> None:
    tree = analysis.dendrogram
    cluster_of = {index: number for number, members in enumerate(tree.cut_indexes(count)) for index in members}
    tips = {members[0]: (0.0, float(row)) for row, members in enumerate(leaves)}

    def colour(*cards: int) -> str:
        inside = len({cluster_of[card] for card in cards}) == 1
        return PALETTE[cluster_of[cards[0]] % (len(PALETTE) - 1)] if inside else MUTED

    hidden = len(tree.cards) - len(leaves)
    closed_at = {merge.left: merge.height for merge in tree.merges[:hidden]}
    for row, members in enumerate(leaves):
        if len(members) > 1:
            height = closed_at[members[0]]
            axes.fill([0, height, 0], [row - 0.4, row, row + 0.4], color=colour(*members), alpha=0.45, linewidth=0.5)
            tips[members[0]] = (height, row)
    for merge in tree.merges[hidden:]:
        (left_x, left_y), (right_x, right_y) = tips[merge.left], tips.pop(merge.right)
        across, down = [left_x, merge.height, merge.height, right_x], [left_y, left_y, right_y, right_y]
        axes.plot(across, down, color=colour(merge.left, merge.right), linewidth=1)
        tips[merge.left] = (merge.height, (left_y + right_y) / 2)


def saturation_curve(curve: Saturation, *, file_format: str = "svg") -> bytes:
    from matplotlib.ticker import MaxNLocator

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.step(range(curve.sessions + 1), [0, *curve.codes_so_far], where="post", color=ACCENT)
        axes.axvline(curve.last_new, color=MUTED, linestyle="--", linewidth=0.8)
        axes.set_title(f"The last new code came in session {curve.last_new:,} of {curve.sessions:,}")
        axes.set(xlabel="Sessions, in the order in which they were coded", ylabel="Codes so far", ylim=(0, None))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")

    return render(draw, size=(6.5, 3), file_format=file_format)


def _title(analysis: Analysis, index: int, titles: Mapping[str, str] | None) -> str:
    card = analysis.sorts.cards[index]
    return label(titles[card] if titles else card)
