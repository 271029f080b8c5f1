"""Tags and filters that every template has."""

from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html

from smellsort.plurals import counted
from workspace.jobs.queries import share_done
from workspace.jobs.workers import worker_is_running
from workspace.models import Job

register = template.Library()
register.filter(counted)

_ESTIMATE_FORMATS = {"number": "z.2f", "share": "z.1%", "points": "+z.1f", "change": "+z,.1f"}


@register.inclusion_tag("components/action_button.html", takes_context=True)
def action_button(
    context: Context, url: str, label: str, *, style: str = "", confirm: str = "", **fields: object
) -> dict[str, Any]:
    """A button that posts `fields` to `url`. `confirm` says what it will remove, and is asked first."""
    token = context.get("csrf_token")
    return {"url": url, "label": label, "style": style, "confirm": confirm, "fields": fields, "csrf_token": token}


@register.inclusion_tag("workspace/jobs/progress.html", takes_context=True)
def job_progress(context: Context, job: Job) -> dict[str, Any]:
    """A job's state. It follows an active job, and reloads the page when that ends."""
    member, sending = context.get("member"), getattr(job, "sending", None) if job.can_resume else None
    is_capped = sending and (sending.max_calls or sending.max_tokens)
    return {
        "job": job,
        "may_control": member and (member.is_owner or job.actor_id == member.pk),
        "capped": sending if is_capped else None,
        "project": context["project"],
        "csrf_token": context.get("csrf_token"),
        "share": share_done(job) if job.is_active else None,
        "lacks_worker": job.is_active and not job.in_foreground and not worker_is_running(),
    }


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


@register.filter
def estimate(figure: Any, kind: str = "number") -> str:
    """An `Estimate`, or its JSON, with its interval. What is missing says so, and gives the reason."""
    parts = figure if isinstance(figure, dict) else figure.as_json()
    reason = parts.get("reason", "")
    if parts["value"] is None:
        return format_html('<span class="muted undefined" title="{}">undefined</span>', reason)

    def shown(name: str) -> str:
        return format(parts[name] * (100 if kind == "points" else 1), _ESTIMATE_FORMATS[kind]).replace("-", "−")

    value = shown("value") + (" points" if kind == "points" else "")
    if parts.get("low") is None:
        return format_html('{} <small class="muted undefined" title="{}">no interval</small>', value, reason)
    return format_html('{} <small class="muted">[{}, {}]</small>', value, shown("low"), shown("high"))
