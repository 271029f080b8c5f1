from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.navigation import project_url
from workspace.web.work import waiting_work


@project_page(get=Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.is_expert:
        return redirect(project_url("my-work", member.project))
    return render(request, "smellsort_site/overview/overview.html")


@project_page(get=Role.ANNOTATOR)
def my_work(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "smellsort_site/overview/my_work.html", {"work": waiting_work(member)})
