"""The forest plot of kappas, and their trend over rounds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from smellsort import figures
from smellsort.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def forest_plot(
    rows: Mapping[str, Estimate] | Sequence[tuple[str, Estimate]],
    *,
    axis: str = "Cohen's kappa",
    file_format: str = "svg",
) -> bytes:
    """A line a row: the value, its interval, and both in figures. A value with no interval has a hollow mark."""
    listed = list(rows.items() if isinstance(rows, Mapping) else rows)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for place, (_, estimate) in enumerate(listed):
            if estimate.low is not None and estimate.high is not None:
                axes.plot([estimate.low, estimate.high], [place, place], color=figures.ACCENT, solid_capstyle="butt")
            if estimate.value is not None:
                fill = "white" if estimate.low is None else figures.ACCENT
                axes.plot(estimate.value, place, "o", color=figures.ACCENT, markerfacecolor=fill)
        axes.axvline(0, color=figures.MUTED, linewidth=0.6)
        axes.set(xlim=_range([estimate for _, estimate in listed]), ylim=(max(len(listed), 1) - 0.4, -0.6))
        axes.set_xlabel(f"{axis}, with 95% interval")
        axes.set_yticks(range(len(listed)), [figures.label(name) for name, _ in listed])
        numbers = axes.secondary_yaxis("right")
        numbers.set_yticks(range(len(listed)), [str(estimate) for _, estimate in listed])
        for side, name in ((axes, "left"), (numbers, "right")):
            side.tick_params(axis="y", length=0)
            side.spines[name].set_visible(False)
        axes.grid(axis="x")

    return figures.render(draw, size=(7, 0.7 + 0.26 * max(len(listed), 1)), file_format=file_format)


def trend_plot(
    steps: Sequence[str], series: Sequence[tuple[str, Sequence[Estimate]]], *, file_format: str = "svg"
) -> bytes:
    """A small panel for each series, which has an estimate for each of `steps`."""
    columns = min(3, max(len(series), 1))
    lines = max(-(-len(series) // columns), 1)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
        for axes, (name, estimates) in zip(panels, series, strict=False):
            value, low, high = np.array([(e.value, e.low, e.high) for e in estimates], dtype=float).reshape(-1, 3).T
            axes.vlines(range(len(steps)), low, high, color=figures.ACCENT, linewidth=0.9)
            axes.plot(value, "o-")
            axes.set_title(figures.label(name, width=32), fontsize=9)
            axes.set_xticks(range(len(steps)), [figures.label(step, width=14) for step in steps], fontsize=8)
            axes.tick_params(axis="x", labelrotation=90 if len(steps) > 2 else 0)
            axes.set_xlim(-0.5, max(len(steps), 1) - 0.5)
            axes.grid(axis="y")
        for axes in panels[len(series) :]:
            axes.set_visible(False)
        panels[0].set_ylim(_range([estimate for _, estimates in series for estimate in estimates]))
        figure.supylabel("Cohen's kappa, with 95% interval", fontsize=9)

    height = lines * (2.2 if len(steps) > 2 else 1.6) + 0.6
    return figures.render(draw, size=(7.5, height), file_format=file_format)


def _range(estimates: Sequence[Estimate]) -> tuple[float, float]:
    ends = [end for estimate in estimates for end in (estimate.value, estimate.low) if end is not None]
    return min([0, *ends]) - 0.05, 1.05
