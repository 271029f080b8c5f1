"""The one way in which pages show a turn."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from django import template
from django.utils.safestring import SafeString, mark_safe

from ingest.models import Turn
from smellsort import chat
from smellsort.evidence import quotables
from smellsort.rendering import render_message, render_verbatim
from smellsort.rendering.source import Span
from smellsort.rendering.steps import CourseWriter

register = template.Library()


class Quoted(Protocol):
    """Evidence, such as a mark or a card. Unless it has `quote_start` and `quote_end`, its text is looked for."""

    quote: str


@register.inclusion_tag("ingest/turns/turn.html")
def show_turn(
    turn: Turn | chat.Turn,
    *,
    quotes: str | Quoted | Iterable[str | Quoted] = (),
    badge: str = "",
    anchor: bool = True,
    highlight: bool = True,
) -> dict[str, Any]:
    """`quotes` are highlighted. `anchor` gives it the id `turn-3`, so turn that off among several conversations."""
    shown = turn.as_chat() if isinstance(turn, Turn) else turn
    evidence = [quotes] if isinstance(quotes, str) or not isinstance(quotes, Iterable) else list(quotes)
    in_prompt, in_course = _places(shown, evidence)
    writer = CourseWriter(in_course, anchor=f"turn-{shown.number}" if anchor else "", highlight=highlight)
    return {
        "number": shown.number,
        "badge": badge,
        "anchor": anchor,
        "prompt": mark_safe(render_message(shown.prompt, "prompt", quotes=in_prompt, highlight=highlight)),
        "reply": mark_safe(writer.html(shown)),
        "has_steps": bool(shown.steps),
    }


@register.inclusion_tag("ingest/turns/system.html")
def show_system_prompt(text: str) -> dict[str, Any]:
    return {"text": text}


@register.filter
def verbatim_text(text: str) -> SafeString:
    return mark_safe(render_verbatim(text))


def _places(turn: chat.Turn, evidence: Iterable[str | Quoted]) -> tuple[list[Span], dict[int | None, list[Span]]]:
    """The quotes in the prompt; and those in the reply and the steps, with the steps that are pointed at."""
    in_prompt: list[Span] = []
    in_course: dict[int | None, list[Span]] = {}
    for item in evidence:
        for name in ("step", "earlier_step"):
            in_course.setdefault(getattr(item, name, None), [])
        for side, step, span in _spans(turn, item):
            (in_prompt if side == "prompt" else in_course.setdefault(step, [])).append(span)
    return in_prompt, in_course


def _spans(turn: chat.Turn, item: Any) -> Iterator[tuple[str, int | None, Span]]:
    step = getattr(item, "step", None)
    if getattr(item, "quote_start", None) is not None:
        yield item.quote_side, step, (item.quote_start, item.quote_end)
    elif quote := getattr(item, "quote", item):
        for each in quotables(turn):
            if step in (each.step, None) and (start := each.text.find(quote)) >= 0:
                yield each.side, each.step, (start, start + len(quote))
