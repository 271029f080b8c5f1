"""Figures for pages and papers: one style, and the same bytes for the same drawing."""

from __future__ import annotations

import io
import threading
import unicodedata
import warnings
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from smellsort.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK = "#1f2328"
MUTED = "#656d76"
RULE = "#d0d7de"
ACCENT = "#0b62c4"
# Told apart with any colour vision. Vary the marker too, for print.
PALETTE = (ACCENT, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", MUTED)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}

_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
# DejaVu Sans ships with matplotlib. The rest fill in other scripts, where the machine has them.
_FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic"),
    *("Noto Sans Devanagari", "Noto Sans Thai", "Nirmala UI", "Leelawadee UI", "Arial Unicode MS"),
)
# matplotlib's settings and font objects belong to the whole process.
_DRAWING = threading.Lock()


def render(draw: Callable[[Figure], object], *, size: tuple[float, float], file_format: str = "svg") -> bytes:
    """Calls `draw` on an empty figure of `size` inches and gives the file. Safe to call from any thread."""
    if file_format not in CONTENT_TYPES:
        raise InputError(f"A figure can be {', '.join(CONTENT_TYPES)}, but not {file_format!r}.")
    from matplotlib import style
    from matplotlib.figure import Figure

    output = io.BytesIO()
    with _DRAWING, style.context(["default", _style()]), warnings.catch_warnings():
        # SVG keeps text as text, so the reader's own fonts show what this machine's lack.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        figure.savefig(output, format=file_format, metadata=_UNDATED[file_format], dpi=200)
    return output.getvalue()


def label(text: str, *, width: int = 40) -> str:
    """A user's text as one short line, without the control characters that would make an SVG file invalid."""
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" else c for c in text)
    line = " ".join(printable.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


@cache
def _style() -> dict[str, Any]:
    from matplotlib import font_manager, rcsetup

    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"],
        "font.size": 9,
        "text.parse_math": False,
        "text.color": INK,
        "axes.labelcolor": INK,
        "axes.edgecolor": MUTED,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "axes.prop_cycle": rcsetup.cycler(color=PALETTE),
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "grid.color": RULE,
        "grid.linewidth": 0.5,
        "lines.linewidth": 1.4,
        "lines.markersize": 4.5,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "smellsort",
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    }
