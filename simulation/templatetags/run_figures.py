"""A run's figures in tables."""

from typing import TYPE_CHECKING

from django import template
from django.utils.html import format_html

if TYPE_CHECKING:
    from smellsort.intervals import Estimate

register = template.Library()

_SPECS = {"share": ".1%", "number": ".2f", "count": ",.0f", "points": "+z.1f", "change": "+z,.1f"}


@register.filter
def figure(estimate: "Estimate", kind: str) -> str:
    """The value with its interval beside it. What is missing is shown as missing, with the reason."""
    if estimate.value is None:
        return format_html('<span class="muted undefined" title="{}">undefined</span>', estimate.reason)

    def shown(number: float) -> str:
        return format(number * 100 if kind == "points" else number, _SPECS[kind]).replace("-", "−")

    value = shown(estimate.value) + (" points" if kind == "points" else "")
    if estimate.low is None or estimate.high is None:
        return format_html('{} <small class="muted undefined" title="{}">no interval</small>', value, estimate.reason)
    return format_html('{} <small class="muted">[{}, {}]</small>', value, shown(estimate.low), shown(estimate.high))
