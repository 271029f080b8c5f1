from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.imports.actions import import_labels
from annotator.imports.forms import LabelUploadForm
from annotator.imports.table import COLUMNS
from smellsort.codebook import builtin_codebook
from taxonomy.versions.queries import codebook_of, current_version
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.table_preview import chosen_columns, table_preview


@project_page(get=Role.OWNER, post=Role.OWNER)
def label_import(request: HttpRequest, member: Member) -> HttpResponse:
    version, is_preview = current_version(member.project), "HX-Request" in request.headers
    form = LabelUploadForm(member.project, codebook_of(version) if version else builtin_codebook(), **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            done = import_labels(
                project=member.project,
                actor=member,
                source=form.cleaned_data["file"],
                round_name=form.cleaned_data["round"],
                kind=Member.Kind(form.cleaned_data["kind"]),
                mapping=chosen_columns(request.POST, COLUMNS),
                codes=form.cleaned_data["codes"],
                ids_of=form.cleaned_data["ids_of"],
                preview=is_preview,
            )
            return render(request, f"annotator/imports/{'outcome' if is_preview else 'report'}.html", {"done": done})
    page = "components/form_errors.html" if is_preview else "annotator/imports/upload.html"
    return render(request, page, {"form": form, "version": version})


@project_page(post=Role.OWNER)
def label_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return table_preview(request, COLUMNS)
