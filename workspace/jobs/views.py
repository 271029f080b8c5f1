from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from workspace.jobs import actions
from workspace.jobs.queries import project_jobs
from workspace.models import Job, Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT)
def job_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, project_jobs(member.project), newest_first=True)
    return render(request, "workspace/jobs/list.html", {"page": page})


@project_page(get=Role.EXPERT)
def job_progress(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(project_jobs(member.project), pk=pk)
    if not job.is_active:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "workspace/jobs/poll.html", {"job": job})


@project_page(post=Role.EXPERT)
def job_cancel(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(project_jobs(member.project), pk=pk)
    actions.cancel_job(actor=member, job=job)
    return _back_to(job)


@project_page(post=Role.EXPERT)
def job_resume(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(project_jobs(member.project), pk=pk)
    actions.resume_job(actor=member, job=job)
    return _back_to(job)


def _back_to(job: Job) -> HttpResponse:
    return redirect(job.page or project_url("job-list", job.project))
