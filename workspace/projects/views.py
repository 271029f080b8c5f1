from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from workspace.models import Member, Role
from workspace.projects import actions
from workspace.projects.queries import may_create_projects, memberships
from workspace.web.access import project_page, signed_in_user
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Commands take it as --project.")
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))


@login_required
def home(request: HttpRequest) -> HttpResponse:
    """Someone with one project to work in, and none to manage, goes straight to it."""
    user = signed_in_user(request)
    mine, may_create = list(memberships(user)), may_create_projects(user)
    form = ProjectForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            return redirect(project_url("overview", actions.create_project(user=user, **form.cleaned_data)))
    if len(mine) == 1 and not may_create:
        return redirect(project_url("overview", mine[0].project))
    context = {"memberships": mine, "form": form if may_create else None}
    return render(request, "workspace/projects/list.html", context)


@project_page(get=Role.OWNER, post=Role.OWNER)
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = ProjectForm(**posted(request), initial={"name": project.name, "description": project.description})
    if form.is_valid():
        with errors_shown_on(form):
            actions.update_project(actor=member, **form.cleaned_data)
            messages.success(request, "The project is saved.")
            return redirect(project_url("project-settings", project))
    return render(request, "workspace/projects/settings.html", {"form": form})
