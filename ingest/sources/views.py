from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from ingest.explore.census import census_of
from ingest.explore.funnel_counts import funnel
from ingest.models import Source
from ingest.sources import actions, deleting
from ingest.sources.forms import LicenceForm, ReadingForm
from ingest.sources.licences import OPEN_LICENCES
from ingest.sources.preview import preview
from ingest.sources.queries import format_titles, jobs_of, left_out_of, skip_report, skips_of, sources
from smellsort.errors import InputError
from smellsort.readers import FORMATS
from workspace.models import Job, Member, Role
from workspace.web.access import project_page
from workspace.web.downloads import download
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def source_list(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    page, counts = page_of(request, sources(project), newest_first=True), census_of(project).tally("source")
    steps = funnel(project)
    context = {
        "page": page,
        "rows": [(source, format_titles(source), counts[str(source.pk)]) for source in page.rows],
        "funnel": steps,
        "funnel_top": max(step.count for step in steps) or 1,
        "jobs": project.jobs.filter(parent=None, state__in=Job.ACTIVE, params__has_key="source"),
    }
    return render(request, "ingest/sources/list.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def source_upload(request: HttpRequest, member: Member) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            source = actions.upload_source(actor=member, uploads=request.FILES.getlist("files"))
            return redirect(project_url("source-preview", member.project, source.pk))
        except InputError as refusal:
            error = str(refusal)
    return render(request, "ingest/sources/upload.html", {"formats": FORMATS.values(), "error": error})


@project_page(get=Role.OWNER, post=Role.OWNER)
def source_preview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = get_object_or_404(sources(member.project), pk=pk)
    if not actions.may_start(source):
        return redirect(project_url("source", member.project, pk))
    shown = preview(source)
    form = ReadingForm(source, shown, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            if "start" in request.POST:
                actions.start_import(actor=member, source=source, options=form.options())
                return redirect(project_url("source", member.project, pk))
            actions.set_options(source=source, options=form.options())
            return redirect(request.path)
    context = {"source": source, "preview": shown, "form": form, "licences": OPEN_LICENCES}
    return render(request, "ingest/sources/preview.html", context)


@project_page(get=Role.EXPERT, post=Role.OWNER)
def source_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = get_object_or_404(sources(member.project), pk=pk)
    form = LicenceForm(initial={"licence": source.licence, "sharing": source.sharing}, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            actions.set_licence(actor=member, source=source, **form.cleaned_data)
            messages.success(request, "The licence is saved.")
            return redirect(request.path)
    return render(request, "ingest/sources/detail.html", {"form": form, **_details(request, source)})


def _details(request: HttpRequest, source: Source) -> dict[str, object]:
    job, deletion = jobs_of(source).last(), deleting.Deletion(source)
    return {
        "source": source,
        "job": job if job and job.state != Job.State.DONE else None,
        "elsewhere": job and job.result.get("elsewhere"),
        "is_busy": job is not None and job.is_active,
        "formats": format_titles(source),
        "files": source.files.all()[:20],
        "file_count": source.files.count(),
        "page": page_of(request, skips_of(source)),
        "may_start": actions.may_start(source),
        "is_used": deletion.is_refused,
        "deletion": deletion.counts(),
        "left_out": left_out_of(source),
        "renamed": source.conversations.latest_readings().filter(original_key__isnull=False).order_by("pk")[:10],
        "licences": OPEN_LICENCES,
    }


@project_page(get=Role.EXPERT)
def source_skips(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    source = get_object_or_404(sources(member.project), pk=pk)
    return download(skip_report(source), f"{source.name}-skipped.csv")


@project_page(post=Role.OWNER)
def source_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = get_object_or_404(sources(member.project), pk=pk)
    if actions.delete_source(actor=member, source=source) is None:
        messages.success(request, f"“{source.name}” is deleted.")
    return redirect(project_url("source-list", member.project))
