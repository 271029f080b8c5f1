"""The pages that every kind of audit has. Their routes pass the `kind`."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from ingest.audits import actions
from ingest.audits.kinds import AuditKind, answer_count, readable_items, unanswered
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import posted_count
from workspace.web.navigation import project_url


def audit_pages(kind: AuditKind, prefix: str) -> list[URLPattern]:
    return [
        path(f"{prefix}check/", resume, {"kind": kind}, name=f"{kind.route}-continue"),
        path(f"{prefix}finish/", resume, {"kind": kind}, name=f"{kind.route}-finish"),
        path(f"{prefix}delete/", delete, {"kind": kind}, name=f"{kind.route}-delete"),
    ]


def audit_context(kind: AuditKind, member: Member, pk: int) -> dict[str, Any]:
    audit = get_object_or_404(kind.of(member.project), pk=pk)
    has_models = audit.auditors.filter(member__kind=Member.Kind.MODEL).exists()
    return {"kind": kind, "audit": audit, "answers": answer_count(audit), "has_models": has_models}


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def resume(request: HttpRequest, member: Member, pk: int, kind: AuditKind) -> HttpResponse:
    """Leads to the first item without an answer, and at the end offers to finish."""
    auditor = kind.auditor_or_404(member, pk)
    if request.method == "POST":
        actions.finish(auditor=auditor)
        messages.success(request, "You have finished the audit.")
        if member.is_expert:
            return redirect(project_url(kind.route, member.project, pk))
        return redirect(project_url("my-work", member.project))
    if not auditor.finished_at and (item := unanswered(auditor).first()):
        return redirect(project_url(f"{kind.route}-item", member.project, pk, item.position))
    answers = auditor.answers.filter(item__in=readable_items(auditor.audit)).select_related("item")
    context = {"kind": kind, "auditor": auditor, "answers": answers.order_by("item__position")}
    return render(request, "ingest/audits/finish.html", context)


@project_page(post=Role.EXPERT)
def delete(request: HttpRequest, member: Member, pk: int, kind: AuditKind) -> HttpResponse:
    audit = get_object_or_404(kind.of(member.project), pk=pk)
    actions.delete_audit(kind=kind, actor=member, audit=audit, answers=posted_count(request, "answers"))
    return redirect(project_url(f"{kind.route}-list", member.project))
