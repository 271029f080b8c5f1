from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from detectors.evaluations import actions, forms, queries, scoring, tables
from detectors.models import Evaluation, Mistake
from smellsort.tables import csv_bytes, latex_table
from workspace.endpoints.forms import Consent
from workspace.endpoints.queries import reply_lines, sendings
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of

_CREATE = "detectors/evaluations/create.html"


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def evaluation_create(request: HttpRequest, member: Member, tab: str) -> HttpResponse:
    form_class = forms.CrossValidationForm if tab == "folds" else forms.EvaluationForm
    form = form_class(member, initial=request.GET.dict(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            return _to(actions.start_evaluation(actor=member, evaluation=form.evaluation()))
    return render(request, _CREATE, {"form": form, "tab": tab})


@project_page(get=Role.OWNER, post=Role.OWNER)
def evaluation_create_llm(request: HttpRequest, member: Member) -> HttpResponse:
    form, consent = forms.JudgeEvaluationForm(member, initial=request.GET.dict(), **posted(request)), Consent(request)
    if form.is_valid():
        with errors_shown_on(form):
            if consent.covers(actions.plan_evaluation(form.evaluation())):
                return _to(actions.start_evaluation(actor=member, evaluation=form.evaluation(), cap=consent.cap))
    return render(request, _CREATE, {"form": form, "tab": "llm", "consent": consent})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def evaluation_create_file(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.PredictionsForm(member, **posted(request))
    if form.is_valid():
        file = form.cleaned_data["file"]
        options = {name: form.cleaned_data[name] for name in ("was_trained", "threshold")}
        with errors_shown_on(form):
            content = file.read(actions.MAX_FILE_BYTES + 1)
            return _to(
                actions.evaluate_predictions(evaluation=form.evaluation(), content=content, name=file.name, **options)
            )
    return render(request, _CREATE, {"form": form, "tab": "file"})


@project_page(get=Role.EXPERT)
def evaluation_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(queries.evaluations(member), pk=pk)
    context: dict[str, object] = {"evaluation": evaluation}
    if evaluation.job:
        context["sending"] = sendings(member.project).filter(job=evaluation.job).first()
    if evaluation.finished_at:
        result = evaluation.result
        parts = ["headline"] if result["headline"] == result["all"] else filter(result.get, ("headline", "all"))
        context |= {
            "parts": [(part, result[part], tables.score_rows(evaluation, part)) for part in parts],
            "no_headline": "" if result["headline"] else scoring.NO_HEADLINE,
            "raters_are_models": scoring.raters_are_models(evaluation),
            "covers_nothing": all(row["not_covered"] for row in tables.score_rows(evaluation, "all") if row["key"]),
            "rivals": queries.rivals(member, evaluation),
            "errors": evaluation.mistakes.count(),
            "test_note": scoring.note_on_test_split(evaluation),
        }
    return render(request, "detectors/evaluations/detail.html", context)


@project_page(get=Role.EXPERT)
def evaluation_file(request: HttpRequest, member: Member, pk: int, extension: str) -> HttpResponseBase:
    evaluation = _finished(member, pk)
    if extension == "csv":
        return download(csv_bytes(*tables.spreadsheet(evaluation)), f"evaluation-{pk}.csv")
    if extension == "jsonl" and member.is_owner:
        return download(reply_lines([evaluation.job] if evaluation.job else []), f"judge-{pk}.jsonl")
    if extension != "tex":
        raise Http404
    caption = (
        f"{evaluation} against {evaluation.release} ({evaluation.get_split_display().lower()}), with 95% intervals."
    )
    caption += "" if evaluation.result["headline"] else f" {scoring.NO_HEADLINE}"
    return download(
        latex_table(*tables.printed(evaluation), caption=caption, label="tab:detector"), f"evaluation-{pk}.tex"
    )


@project_page(get=Role.EXPERT)
def evaluation_errors(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    evaluation = _finished(member, pk)
    wanted = {name: request.GET.get(name, "") for name in ("code", "kind")}
    page = page_of(request, queries.mistakes(evaluation, **wanted), size=25)
    names = {each["key"]: each["name"] for each in evaluation.profile["codes"]}
    rows = [(mistake, names.get(mistake.code, mistake.code)) for mistake in page.rows]
    context = {"evaluation": evaluation, "page": page, "rows": rows, "wanted": wanted, "kinds": Mistake.Kind.choices}
    return render(request, "detectors/evaluations/errors.html", context)


@project_page(get=Role.EXPERT)
def evaluation_compare(request: HttpRequest, member: Member, pk: int, other: int) -> HttpResponse:
    first, second = _finished(member, pk), _finished(member, other)
    comparison = scoring.compare(first, second)
    rows = [*comparison["codes"], comparison["micro"] | {"name": "All codes (micro)"}]
    context = {"evaluation": first, "comparison": comparison, "rows": rows, "no_headline": scoring.NO_HEADLINE}
    return render(request, "detectors/evaluations/compare.html", context)


@project_page(post=Role.EXPERT)
def evaluation_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_evaluation(actor=member, evaluation=get_object_or_404(queries.evaluations(member), pk=pk))
    return redirect(project_url("detector-list", member.project))


def _finished(member: Member, pk: int) -> Evaluation:
    return get_object_or_404(queries.evaluations(member), pk=pk, finished_at__isnull=False)


def _to(evaluation: Evaluation) -> HttpResponse:
    return redirect(project_url("evaluation", evaluation.project, evaluation.pk))
