"""markdown-it-py, set up so that it hides no text, keeps its tokens apart, and gives up on hostile input."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, link
from markdown_it.token import Token

MAX_STEPS = 40_000
MAX_TOKENS = 20_000
MAX_DEPTH = 24


class UnrenderableError(Exception):
    """The text is to be shown as it is, because Markdown would take too long or lose its place."""


def parse(text: str) -> list[Token]:
    return _parser().parse(text, {"steps": 0})


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default")
    # Definitions of references would vanish from the page, and joined tokens no longer match the source.
    parser.disable(["image", "autolink", "reference", "fragments_join", "text_join"])
    parser.block.ruler.before("table", "budget", _spend_step, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("text", "budget", _spend_step)
    parser.inline.ruler.at("link", _link_with_end)
    return parser


def _spend_step(state: Any, *_: object) -> bool:
    state.env["steps"] += 1
    if state.env["steps"] > MAX_STEPS or len(state.tokens) > MAX_TOKENS or state.level > MAX_DEPTH:
        raise UnrenderableError
    return False


def _link_with_end(state: StateInline, silent: bool) -> bool:
    found = link(state, silent)
    if found and not silent:
        state.tokens[-1].meta["end"] = state.pos
    return found
