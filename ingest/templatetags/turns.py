"""The one way in which pages show a turn."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from django import template
from django.utils.safestring import SafeString, mark_safe

from ingest.models import Turn
from smellsort import chat
from smellsort.rendering import render_message, render_verbatim

register = template.Library()

STEP_KINDS = {"call": "Call", "result": "Result", "system": "System"}


class Quoted(Protocol):
    """Evidence, such as a mark. Without offsets, its text is looked for."""

    quote: str
    quote_side: str
    quote_start: int | None
    quote_end: int | None


@register.inclusion_tag("ingest/turns/turn.html")
def show_turn(
    turn: Turn | chat.Turn,
    *,
    quotes: str | Iterable[str | Quoted] = (),
    badge: str = "",
    anchor: bool = True,
    highlight: bool = True,
) -> dict[str, Any]:
    """`quotes` are highlighted. `anchor` gives it the id `turn-3`, so turn that off among several conversations."""
    shown = turn.as_chat() if isinstance(turn, Turn) else turn
    evidence: list[str | Quoted] = [quotes] if isinstance(quotes, str) else list(quotes or ())
    return {
        "number": shown.number,
        "badge": badge,
        "anchor": anchor,
        "prompt": _message(shown, "prompt", evidence, highlight),
        "reply": _message(shown, "reply", evidence, highlight),
        "steps": [{"kind": STEP_KINDS[step.kind], "name": step.name, "content": step.content} for step in shown.steps],
    }


@register.inclusion_tag("ingest/turns/system.html")
def show_system_prompt(text: str) -> dict[str, Any]:
    return {"text": text}


@register.filter
def verbatim_text(text: str) -> SafeString:
    return mark_safe(render_verbatim(text))


def _message(turn: chat.Turn, side: chat.Side, evidence: list[str | Quoted], highlight: bool) -> SafeString:
    text = turn.text(side)
    return mark_safe(render_message(text, side, quotes=_spans(text, side, evidence), highlight=highlight))


def _spans(text: str, side: chat.Side, evidence: list[str | Quoted]) -> Iterator[tuple[int, int]]:
    for item in evidence:
        if not isinstance(item, str) and item.quote_side not in (side, ""):
            continue
        if not isinstance(item, str) and item.quote_start is not None and item.quote_end is not None:
            yield item.quote_start, item.quote_end
        elif (start := text.find(quote := item if isinstance(item, str) else item.quote)) >= 0:
            yield start, start + len(quote)
