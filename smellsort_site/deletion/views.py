from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from smellsort_site.deletion.actions import delete_project, project_contents
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted


class DeletionForm(forms.Form):
    name = forms.CharField(label="Type the project's name", max_length=100)


@project_page(get=Role.OWNER, post=Role.OWNER)
def project_delete(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeletionForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            delete_project(actor=member, **form.cleaned_data)
            messages.success(request, f"“{member.project.name}” is deleted.")
            return redirect("home")
    context = {"form": form, "contents": project_contents(member.project)}
    return render(request, "smellsort_site/deletion/delete.html", context)
