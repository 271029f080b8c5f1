from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from simulation.tasks import actions
from simulation.tasks.queries import task_files
from simulation.tasks.reading import STARTER, read_tasks, read_uploaded_tasks
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Task file",
        help_text="WildBench, HumanEval or Smellsort's own format, as JSON, JSON Lines, Parquet or TOML. Of WildBench, "
        "only the coding tasks are kept.",
    )


@project_page(get=Role.EXPERT, post=Role.OWNER)
def task_file_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(**posted(request))
    if form.is_valid():
        upload = form.cleaned_data["file"]
        with errors_shown_on(form):
            found = read_uploaded_tasks(upload.file, upload.name)
            file = actions.store_tasks(project=member.project, actor=member, found=found)
            messages.success(request, f"“{file.name}” is ready to run.")
            return redirect(project_url("task-file-list", member.project))
    context = {
        "form": form,
        "files": task_files(member.project).filter(is_starter=False),
        "starter": read_tasks(STARTER).tasks.values(),
    }
    return render(request, "simulation/tasks/list.html", context)


@project_page(post=Role.OWNER)
def task_file_delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_tasks(actor=member, file=get_object_or_404(task_files(member.project), pk=pk))
    return redirect(project_url("task-file-list", member.project))
