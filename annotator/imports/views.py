from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.imports.actions import import_labels
from annotator.imports.forms import LabelUploadForm
from annotator.imports.table import COLUMNS
from taxonomy.versions.queries import current_version
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.table_preview import chosen_columns, table_preview


@project_page(get=Role.OWNER, post=Role.OWNER)
def label_import(request: HttpRequest, member: Member) -> HttpResponse:
    form = LabelUploadForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            done = import_labels(
                project=member.project,
                actor=member,
                source=form.cleaned_data["file"],
                round_name=form.cleaned_data["round"],
                kind=Member.Kind(form.cleaned_data["kind"]),
                mapping=chosen_columns(request.POST, COLUMNS),
            )
            return render(request, "annotator/imports/report.html", {"done": done})
    return render(request, "annotator/imports/upload.html", {"form": form, "version": current_version(member.project)})


@project_page(post=Role.OWNER)
def label_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return table_preview(request, COLUMNS)
