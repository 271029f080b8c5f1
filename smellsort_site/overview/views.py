from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from smellsort_site.overview.chain import chain
from smellsort_site.overview.shortcuts import shortcut_to
from smellsort_site.overview.work import waiting_work
from workspace.jobs.queries import project_jobs
from workspace.models import Job, Member, Role
from workspace.projects.queries import people
from workspace.web.access import project_page
from workspace.web.navigation import project_url


@project_page(get=Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.is_expert:
        return redirect(project_url("my-work", member.project))
    stages = chain(member)
    upcoming = next((stage for stage in stages if stage.is_next), None)
    context = {
        "stages": stages,
        "next": upcoming,
        "shortcut": upcoming and shortcut_to(upcoming, member.project),
        "may_act": upcoming and member.has_role(upcoming.link.role),
        "work": waiting_work(member),
        "jobs": project_jobs(member.project).filter(state__in=Job.ACTIVE).order_by("pk")[:5],
        "is_alone": people(member.project).count() == 1,
    }
    return render(request, "smellsort_site/overview/overview.html", context)


@project_page(get=Role.ANNOTATOR)
def my_work(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "smellsort_site/overview/my_work.html", {"work": waiting_work(member)})
