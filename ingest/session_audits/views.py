from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.models import AuditAnswer
from ingest.session_audits import actions, queries
from ingest.session_audits.forms import AuditForm
from ingest.session_audits.results import results_for
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def audit_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = AuditForm(member.project, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            audit = actions.create_audit(project=member.project, actor=member, **form.cleaned_data)
            return redirect(project_url("session-audit", member.project, audit.pk))
    return render(request, "ingest/session_audits/list.html", {"form": form, "audits": queries.audits(member.project)})


@project_page(get=Role.EXPERT)
def audit_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    audit = get_object_or_404(queries.audits(member.project), pk=pk)
    results = results_for(member, audit)
    shares = results.by_auditor if results else {}
    auditors = [(auditor, shares.get(auditor.member.name)) for auditor in queries.auditors(audit)]
    has_models = any(auditor.member.kind == Member.Kind.MODEL for auditor, _ in auditors)
    context = {"audit": audit, "results": results, "auditors": auditors, "has_models": has_models}
    return render(request, "ingest/session_audits/audit.html", context)


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def audit_continue(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Leads to the first session without an answer, and at the end offers to finish."""
    auditor = get_object_or_404(queries.own_parts(member), audit=pk)
    if request.method == "POST":
        actions.finish(auditor=auditor)
        messages.success(request, "You have finished the audit.")
        after = ("session-audit", member.project, pk) if member.is_expert else ("my-work", member.project)
        return redirect(project_url(*after))
    if item := queries.unanswered(auditor).first():
        return redirect(project_url("session-audit-item", member.project, pk, item.position))
    answers = auditor.answers.select_related("item").order_by("item__position")
    return render(request, "ingest/session_audits/finish.html", {"auditor": auditor, "answers": answers})


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def audit_item(request: HttpRequest, member: Member, pk: int, position: int) -> HttpResponse:
    auditor = get_object_or_404(queries.own_parts(member), audit=pk)
    items = queries.readable_items(auditor.audit)
    item = get_object_or_404(items.select_related("session"), position=position)
    if request.method == "POST":
        actions.answer(auditor=auditor, item=item, finding=request.POST.get("finding", ""))
        return redirect(project_url("session-audit-continue", member.project, pk))
    context = {
        "auditor": auditor,
        "item": item,
        "size": auditor.audit.items.count(),
        "previous": items.filter(position__lt=position).last(),
        "turns": item.session.conversation.turns.all(),
        "findings": AuditAnswer.Finding.choices,
        "given": queries.own_finding(auditor, item),
    }
    return render(request, "ingest/session_audits/item.html", context)
