from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workspace.models import Member, Role
from workspace.web.access import project_page


@project_page(get=Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "smellsort_site/overview/overview.html")
