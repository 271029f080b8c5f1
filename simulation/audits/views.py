from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from simulation.audits import actions, queries
from simulation.audits.forms import AnswerForm, AuditForm
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def audit_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = AuditForm(member.project, initial={"runs": request.GET.getlist("runs")}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            audit = actions.create_audit(actor=member, **form.cleaned_data)
            return redirect(project_url("judge-audit", member.project, audit.pk))
    has_runs = queries.judged_runs(member.project).exists()
    context = {"form": form, "audits": queries.judge_audits(member.project), "has_runs": has_runs}
    return render(request, "simulation/audits/list.html", context)


@project_page(get=Role.EXPERT)
def audit_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    from simulation.audits.results import results

    audit = get_object_or_404(queries.judge_audits(member.project), pk=pk)
    context = {"audit": audit, "auditors": queries.auditors_of(audit), "has_answers": queries.has_answers(audit)}
    if queries.is_blind(member, audit):
        context["position"] = queries.next_position(queries.auditor_or_404(member, pk)) or 1
    else:
        context["results"] = results(member, audit)
    return render(request, "simulation/audits/detail.html", context)


@project_page(post=Role.EXPERT)
def audit_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_audit(actor=member, audit=get_object_or_404(queries.judge_audits(member.project), pk=pk))
    return redirect(project_url("judge-audit-list", member.project))


@project_page(get=Role.ANNOTATOR, post=Role.ANNOTATOR)
def audit_item(request: HttpRequest, member: Member, pk: int, position: int) -> HttpResponse:
    auditor = queries.auditor_or_404(member, pk)
    item = get_object_or_404(auditor.audit.items, position=position)
    form = AnswerForm(queries.checklist_of(item), auditor.answers.filter(item=item).first(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.answer(auditor=auditor, item=item, **form.answer())
            following = queries.next_position(auditor) or position
            return redirect(project_url("judge-audit-item", member.project, pk, following))
    context = {
        "auditor": auditor,
        "position": position,
        "system": item.session.conversation.system,
        "turns": queries.turns_of(item),
        "form": form,
        "done": auditor.answers.count(),
        "total": auditor.audit.items.count(),
    }
    return render(request, "simulation/audits/item.html", context)


@project_page(post=Role.ANNOTATOR)
def audit_finish(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.finish(auditor=queries.auditor_or_404(member, pk))
    messages.success(request, "You have finished the audit.")
    if member.is_expert:
        return redirect(project_url("judge-audit", member.project, pk))
    return redirect(project_url("my-work", member.project))
