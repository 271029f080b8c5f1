from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from corpus.contents import statements
from corpus.contents.disclosure import Disclosure
from corpus.contents.options import typed_options
from corpus.models import Edition
from corpus.releases import actions
from corpus.releases.downloads import archive_download, report_download
from corpus.releases.forms import ReleaseForm
from corpus.releases.queries import FREEZE_JOB, release_jobs, tightened_sources, visible_releases
from corpus.report.sections import sources_table
from workspace.models import Job, Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def release_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, visible_releases(member).select_related("version"), newest_first=True, size=20)
    job = release_jobs(member.project).filter(kind=FREEZE_JOB).order_by("pk").last()
    return render(request, "corpus/releases/list.html", {"page": page, "job": job})


@project_page(get=Role.OWNER, post=Role.OWNER)
def release_create(request: HttpRequest, member: Member) -> HttpResponse:
    form = ReleaseForm(member, **posted(request), initial={"rounds": request.GET.getlist("round")})
    counts = None
    if form.is_valid():
        with errors_shown_on(form):
            rounds, options = list(form.cleaned_data["rounds"]), typed_options(form.cleaned_data)
            if "freeze" in request.POST:
                name = form.cleaned_data["name"]
                job = actions.start_release(
                    project=member.project, actor=member, rounds=rounds, name=name, options=options
                )
                return redirect(job.page)
            counts = actions.preview_release(actor=member, rounds=rounds, options=options)
    return render(request, "corpus/releases/create.html", {"form": form, "counts": counts})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def release_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    release = get_object_or_404(visible_releases(member), pk=pk)
    if request.method == "POST":
        return redirect(actions.start_archiving(actor=member, release=release).page)
    archives = {archive.edition: archive for archive in release.archives.all()}
    internal, public = (Disclosure(release, edition) for edition in Edition)
    jobs = release_jobs(member.project).exclude(state=Job.State.DONE)
    context = {
        "release": release,
        "counts": release.manifest["counts"],
        "summary": statements.summary(internal),
        "notes": statements.label_notes(internal),
        "editions": [
            (each.edition, statements.edition_notes(each), archives.get(each.edition)) for each in (internal, public)
        ],
        "is_packed": len(archives) == len(Edition),
        "job": (jobs.filter(page=request.path) | jobs.filter(pk=release.job_id or 0)).order_by("pk").last(),
        "sources": sources_table(internal),
        "tightened": tightened_sources(release),
    }
    return render(request, "corpus/releases/release.html", context)


@project_page(get=Role.EXPERT)
def release_archive(request: HttpRequest, member: Member, pk: int, edition: str) -> HttpResponseBase:
    return archive_download(get_object_or_404(visible_releases(member), pk=pk), edition)


@project_page(get=Role.EXPERT)
def release_report(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    return report_download(get_object_or_404(visible_releases(member), pk=pk))
