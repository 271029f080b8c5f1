from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workspace.projects.queries import memberships
from workspace.web.access import signed_in_user


@login_required
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "workspace/projects/list.html", {"memberships": memberships(signed_in_user(request))})
