from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.paging import page_of


@project_page(get=Role.OWNER)
def event_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, member.project.events.select_related("actor"), newest_first=True)
    return render(request, "workspace/audit/list.html", {"page": page})
