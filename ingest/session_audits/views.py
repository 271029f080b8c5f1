from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.audits.forms import AuditForm
from ingest.audits.kinds import auditors_of, readable_items, unanswered
from ingest.audits.views import audit_context
from ingest.models import AuditAnswer
from ingest.session_audits import actions
from ingest.session_audits.queries import SESSION_AUDITS, own_finding
from ingest.session_audits.results import results_for
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


class SessionAuditForm(AuditForm):
    multi_turn_only = forms.BooleanField(label="Only multi-turn sessions", required=False)


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def audit_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = SessionAuditForm(member.project, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            audit = actions.create_audit(project=member.project, actor=member, **form.cleaned_data)
            return redirect(project_url("session-audit", member.project, audit.pk))
    return render(
        request, "ingest/session_audits/list.html", {"form": form, "audits": SESSION_AUDITS.of(member.project)}
    )


@project_page(get=Role.EXPERT)
def audit_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    context = audit_context(SESSION_AUDITS, member, pk)
    results = results_for(member, context["audit"])
    shares = results.by_auditor if results else {}
    auditors = [(auditor, shares.get(auditor.member.name)) for auditor in auditors_of(context["audit"])]
    context |= {"results": results, "auditors": auditors}
    return render(request, "ingest/session_audits/audit.html", context)


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def audit_item(request: HttpRequest, member: Member, pk: int, position: int) -> HttpResponse:
    auditor = SESSION_AUDITS.auditor_or_404(member, pk)
    items = readable_items(auditor.audit)
    item = get_object_or_404(items.select_related("session"), position=position)
    if request.method == "POST":
        actions.answer(auditor=auditor, item=item, finding=request.POST.get("finding", ""))
        return redirect(project_url("session-audit-continue", member.project, pk))
    context = {
        "kind": SESSION_AUDITS,
        "auditor": auditor,
        "left": unanswered(auditor).count(),
        "item": item,
        "size": auditor.audit.items.count(),
        "previous": items.filter(position__lt=position).last(),
        "turns": item.session.conversation.turns.all(),
        "findings": AuditAnswer.Finding.choices,
        "given": own_finding(auditor, item),
    }
    return render(request, "ingest/session_audits/item.html", context)
