from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from detectors.looks import actions
from detectors.looks.forms import ApprovalForm, LookForm, UseForm
from detectors.looks.queries import looks
from detectors.runs import queries
from detectors.runs.actions import plan_run
from smellsort.plurals import counted
from workspace.endpoints.forms import Consent
from workspace.endpoints.queries import sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def look_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = LookForm(member.project, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            run = actions.ask_to_look(actor=member, **form.cleaned_data)
            return redirect(project_url("look-approve" if member.is_owner else "look", member.project, run.pk))
    return render(request, "detectors/looks/create.html", {"form": form})


@project_page(get=Role.OWNER, post=Role.OWNER)
def look_approve(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(looks(member), pk=pk)
    form, consent = ApprovalForm(**posted(request)), Consent(request)
    if not run.job and form.is_valid():
        run.model, run.checks = form.cleaned_data["model"], form.cleaned_data["checks"]
        with errors_shown_on(form):
            if consent.covers(plan_run(run)):
                actions.approve_look(actor=member, run=run, cap=consent.cap)
    if run.job:
        return redirect(project_url("look", member.project, run.pk))
    return render(request, "detectors/looks/approve.html", {"run": run, "form": form, "consent": consent})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def look_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run, project = get_object_or_404(looks(member), pk=pk), member.project
    rows = queries.findings(run).order_by("-score", "pk")
    form, ticked = UseForm(project, **posted(request)), set(request.POST.getlist("finding"))
    chosen = [each.pk for each in rows if str(each.pk) in ticked or not form.is_bound]
    if form.is_valid():
        with errors_shown_on(form):
            if "code" in request.POST:
                draft, key = actions.draft_code(actor=member, run=run, chosen=chosen, name=form.cleaned_data["name"])
                return redirect(project_url("code", project, draft.pk, key))
            deck, added = actions.make_cards(actor=member, run=run, chosen=chosen, deck=form.cleaned_data["deck"])
            messages.success(request, f"The deck gained {counted(added, 'card')}.")
            return redirect(project_url("deck", project, deck.pk))
    context = {
        "run": run,
        "form": form,
        "rows": rows,
        "chosen": chosen,
        "counts": queries.code_counts(run)[0],
        "totals": queries.totals(run),
        "sending": sendings(project).filter(job=run.job).first(),
    }
    return render(request, "detectors/looks/detail.html", context)
