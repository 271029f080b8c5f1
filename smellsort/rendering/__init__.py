"""Messages as safe HTML in which all displayed text says where it is in the stored text.

An element with `data-o="N"` shows exactly the stored text from code point N on. One that also has `data-e="M"`,
such as a decoded entity, stands for N to M as a whole. No output has raw HTML, images, script or inline styles.
"""

from smellsort.rendering.diff import render_diff
from smellsort.rendering.message import render_message, render_verbatim
from smellsort.rendering.versions import Change, Snippet, changes, most_similar, snippets

__all__ = [
    "Change",
    "Snippet",
    "changes",
    "most_similar",
    "render_diff",
    "render_message",
    "render_verbatim",
    "snippets",
]
