from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from corpus.releases.queries import visible_releases
from detectors.evaluations.queries import evaluations
from detectors.runs import actions, queries
from detectors.runs.forms import RunForm, SuggestionsForm, TargetedSampleForm
from detectors.runs.leads import draw_targeted_sample, suggest_to_round
from detectors.training.queries import trained_models
from smellsort.evidence import STEP_FIELDS
from smellsort.tables import csv_bytes
from workspace.endpoints.forms import Consent
from workspace.endpoints.queries import reply_lines, sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def detector_list(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "runs": queries.visible_runs(member).order_by("-pk"),
        "models": trained_models(member).order_by("-pk"),
        "evaluations": evaluations(member).filter(tuning_number=None).order_by("-pk"),
        "has_releases": visible_releases(member).exists(),
    }
    return render(request, "detectors/list.html", context)


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def run_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = RunForm(member, with_model=False, initial=request.GET.dict(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            run = actions.start_run(actor=member, run=form.run())
            return redirect(project_url("detector-run", member.project, run.pk))
    return render(request, "detectors/runs/create.html", {"form": form})


@project_page(get=Role.OWNER, post=Role.OWNER)
def run_create_llm(request: HttpRequest, member: Member) -> HttpResponse:
    form, consent = RunForm(member, with_model=True, initial=request.GET.dict(), **posted(request)), Consent(request)
    if form.is_valid():
        with errors_shown_on(form):
            if consent.covers(actions.plan_run(form.run())):
                run = actions.start_run(actor=member, run=form.run(), cap=consent.cap)
                return redirect(project_url("detector-run", member.project, run.pk))
    return render(request, "detectors/runs/create.html", {"form": form, "consent": consent})


@project_page(get=Role.EXPERT)
def run_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(queries.visible_runs(member), pk=pk)
    if run.looking_for:
        return redirect(project_url("look", member.project, run.pk))
    code, doubts = request.GET.get("code", ""), "doubts" in request.GET
    page = page_of(request, queries.findings(run, code=code, doubts=doubts), size=25)
    names = {each["key"]: each["name"] for each in run.profile["codes"]}
    context = {
        "run": run,
        "codes": queries.code_counts(run),
        "totals": queries.totals(run),
        "sending": sendings(member.project).filter(job=run.job).first(),
        "page": page,
        "rows": [(finding, names.get(finding.code, finding.code)) for finding in page.rows],
        "shown": names.get(code, code),
        "doubts": doubts,
    }
    return render(request, "detectors/runs/detail.html", context)


@project_page(get=Role.EXPERT)
def run_findings_file(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    run = get_object_or_404(queries.visible_runs(member), pk=pk)
    fields = (
        "turn__conversation__key",
        "turn__number",
        "code",
        "score",
        "earlier_turn",
        "quote",
        "reason",
        *STEP_FIELDS,
    )
    headers = ("conversation_id", "turn", "smell", *fields[3:])
    rows = queries.findings(run).order_by("turn", "code").values_list(*fields)
    return download(csv_bytes(headers, rows.iterator()), f"findings-{run.pk}.csv")


@project_page(get=Role.OWNER)
def run_replies_file(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    run = get_object_or_404(queries.visible_runs(member), pk=pk)
    return download(reply_lines([run.job] if run.job else []), f"judge-{run.pk}.jsonl")


@project_page(post=Role.EXPERT)
def run_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_run(actor=member, run=get_object_or_404(queries.visible_runs(member), pk=pk))
    return redirect(project_url("detector-list", member.project))


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def run_sample(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(queries.visible_runs(member), pk=pk)
    form = TargetedSampleForm(run, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            sample = draw_targeted_sample(actor=member, run=run, **form.cleaned_data)
            return redirect(project_url("sample", member.project, sample.pk))
    return render(request, "detectors/runs/sample.html", {"run": run, "form": form})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def run_suggest(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(queries.visible_runs(member), pk=pk)
    form = SuggestionsForm(run, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            round = form.cleaned_data["round"]
            count = suggest_to_round(actor=member, run=run, round=round)
            messages.success(request, f"The raters of “{round}” will see suggestions: {count:,} in all.")
            return redirect(project_url("round", member.project, round.pk))
    return render(request, "detectors/runs/suggest.html", {"run": run, "form": form})
