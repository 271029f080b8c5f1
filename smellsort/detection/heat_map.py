"""A table of shares as a figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from smellsort import figures
from smellsort.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def heat_map(
    rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[Estimate]], file_format: str, note: str
) -> bytes:
    return shaded_table(rows, columns, [[(c.value, _printed(c)) for c in row] for row in cells], file_format, note)


def shaded_table(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[tuple[float | None, str]]],
    file_format: str,
    note: str,
) -> bytes:
    """Each cell has a share and prints its text, so that colour is never the only signal."""
    shades = [[float("nan") if share is None else share for share, _ in row] for row in cells]
    most = max((share or 0 for row in cells for share, _ in row), default=0) or 1

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=most, edgecolors="white", linewidth=1.5)
        axes.invert_yaxis()
        axes.set_xticks([x + 0.5 for x in range(len(columns))], [figures.label(name) for name in columns])
        axes.set_yticks([y + 0.5 for y in range(len(rows))], [figures.label(name) for name in rows])
        axes.tick_params(length=0)
        axes.tick_params(axis="x", labelrotation=30, labelrotation_mode="xtick")
        axes.set_xlabel(note, color=figures.MUTED)
        axes.set_frame_on(False)
        axes.grid(visible=False)
        for y, row in enumerate(cells):
            for x, (share, text) in enumerate(row):
                colour = "white" if (share or 0) > 0.6 * most else figures.INK
                axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, fontsize=7.5)

    return figures.render(draw, size=(3 + 0.85 * len(columns), 1.2 + 0.42 * len(rows)), file_format=file_format)


def _printed(cell: Estimate) -> str:
    if cell.value is None or cell.low is None or cell.high is None:
        return "not\njudged"
    return f"{cell.value:.1%}\n{100 * cell.low:.1f}–{100 * cell.high:.1f}"
