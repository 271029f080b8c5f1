from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ingest.audits.kinds import auditors_of, is_blind, readable_items, unanswered
from ingest.audits.views import audit_context
from simulation.audits import actions, queries
from simulation.audits.forms import AnswerForm, JudgeAuditForm
from simulation.audits.queries import JUDGE_AUDITS
from simulation.audits.results import results
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def audit_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = JudgeAuditForm(member.project, initial={"runs": request.GET.getlist("runs"), "size": 50}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            audit = actions.create_audit(actor=member, **form.cleaned_data)
            return redirect(project_url("judge-audit", member.project, audit.pk))
    has_runs = queries.judged_runs(member.project).exists()
    context = {"form": form, "audits": JUDGE_AUDITS.of(member.project), "has_runs": has_runs}
    return render(request, "simulation/audits/list.html", context)


@project_page(get=Role.EXPERT)
def audit_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    context = audit_context(JUDGE_AUDITS, member, pk)
    audit = context["audit"]
    context["auditors"] = auditors_of(audit)
    context["results"] = None if is_blind(member, audit) else results(member, audit)
    return render(request, "simulation/audits/detail.html", context)


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def audit_item(request: HttpRequest, member: Member, pk: int, position: int) -> HttpResponse:
    auditor = JUDGE_AUDITS.auditor_or_404(member, pk)
    items = readable_items(auditor.audit)
    item = get_object_or_404(items, position=position)
    form = AnswerForm(queries.checklist_of(item), auditor.answers.filter(item=item).first(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.answer(auditor=auditor, item=item, **form.answer())
            return redirect(project_url("judge-audit-continue", member.project, pk))
    context = {
        "kind": JUDGE_AUDITS,
        "auditor": auditor,
        "left": unanswered(auditor).count(),
        "previous": items.filter(position__lt=position).last(),
        "next": items.filter(position__gt=position).first(),
        "position": position,
        "system": item.session.conversation.system,
        "turns": queries.turns_of(item),
        "form": form,
        "done": auditor.answers.count(),
        "total": auditor.audit.items.count(),
    }
    return render(request, "simulation/audits/item.html", context)
