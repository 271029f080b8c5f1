from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from detectors.evaluations.actions import plan_evaluation
from detectors.evaluations.queries import mistakes
from detectors.models import Evaluation
from detectors.training.queries import tuning_versions
from detectors.tuning import actions, queries, wording
from detectors.tuning.forms import RuleForm, VersionForm
from smellsort.codebook import Code
from smellsort.codebook.json_file import to_document
from smellsort.errors import InputError
from taxonomy.versions.queries import next_draft
from workspace.endpoints.forms import Consent
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def tuning(request: HttpRequest, member: Member) -> HttpResponse:
    versions = queries.recent_versions(member)
    context: dict[str, Any] = {"latest": tuning_versions(member).first(), "versions": versions}
    if versions:
        version, code = versions[-1], request.GET.get("code", "")
        names = {each["key"]: each["name"] for each in version.profile["codes"]}
        page = page_of(request, mistakes(version, code=code), size=25)
        context |= {
            "version": version,
            "progress": queries.progress(versions),
            "page": page,
            "rows": [(mistake, names[mistake.code]) for mistake in page.rows],
            "shown": names.get(code, ""),
            "open": version.mistakes.filter(remedy="").count(),
            "has_changes": to_document(queries.next_codebook(version.release)) != version.codebook,
            "draft": next_draft(member.project),
        }
    return render(request, "detectors/tuning/tuning.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def version_create(request: HttpRequest, member: Member) -> HttpResponse:
    last = tuning_versions(member).values("model", "live", "checks").first()
    form, consent = VersionForm(member, initial=last, **posted(request)), Consent(request)
    if form.is_valid():
        with errors_shown_on(form):
            if consent.covers(plan_evaluation(actions.as_next_version(form.evaluation()))):
                actions.start_version(actor=member, evaluation=form.evaluation(), cap=consent.cap)
                return redirect(project_url("tuning", member.project))
    return render(request, "detectors/tuning/create.html", {"form": form, "consent": consent})


@project_page(post=Role.EXPERT)
def remedy(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    mistake = get_object_or_404(queries.disagreements(member), pk=pk)
    act = actions.REMEDIES.get(request.POST.get("remedy", ""))
    if act is None:
        raise InputError("Choose whether the turn becomes an example or goes back to adjudication.")
    act(actor=member, mistake=mistake, why=request.POST.get("why", ""))
    return redirect(f"{project_url('tuning', member.project)}?{request.GET.urlencode()}#disagreement-{pk}")


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def rule(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version, code = version_and_code(member, pk, key)
    drafted, errors = version.wordings.get(key), mistakes(version, code=key)
    mistake = next((each for each in errors if str(each.pk) == request.GET.get("for")), None)
    seen = {"seen": queries.rule_stamp(code)}
    form = RuleForm(initial=(drafted or queries.rule_of(code)) | seen, **posted(request))
    if "dismiss" in request.POST:
        wording.dismiss_wording(version=version, key=key)
        return redirect(request.get_full_path())
    if form.is_valid():
        with errors_shown_on(form):
            actions.mend_rule(actor=member, version=version, key=key, mistake=mistake, **form.cleaned_data)
            messages.success(request, f"The rule of “{code.name}” is saved in the taxonomy’s draft.")
            return redirect(project_url("tuning", member.project))
        form.data = {**request.POST.dict(), **seen}
    context = {"version": version, "code": code, "form": form, "drafted": drafted}
    context |= {"errors": [mistake] if mistake else errors[:10], "job": wording.wording_job(version, key)}
    return render(request, "detectors/tuning/rule.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def wording_create(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    (version, code), consent = version_and_code(member, pk, key), Consent(request)
    if not consent.problem and consent.covers(wording.plan_wording(version, key)):
        return redirect(wording.start_wording(actor=member, version=version, key=key, cap=consent.cap).page)
    return render(request, "detectors/tuning/wording.html", {"code": code, "consent": consent})


def version_and_code(member: Member, pk: int, key: str) -> tuple[Evaluation, Code]:
    version = get_object_or_404(tuning_versions(member), pk=pk)
    book = queries.next_codebook(version.release)
    if key not in book:
        raise Http404
    return version, book[key]
