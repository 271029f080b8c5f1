"""The pages of whole versions."""

from django.contrib import messages
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from smellsort.errors import InputError
from taxonomy.versions import actions, edits
from taxonomy.versions.access import version_download, version_or_404
from taxonomy.versions.documents import outline
from taxonomy.versions.forms import DescriptionForm, ImportForm, PublishForm
from taxonomy.versions.losses import losses
from taxonomy.versions.queries import (
    changes_between,
    codebook_of,
    current_version,
    draft_stamp,
    earlier_versions,
    previous_version,
    stamp,
    version_compared,
    visible_versions,
)
from taxonomy.versions.stale_forms import with_fresh_stamp
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url


@project_page(get=Role.ANNOTATOR, post=Role.EXPERT)
def version_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = ImportForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            file = form.cleaned_data["file"]
            draft = actions.import_draft(actor=member, file=file, file_name=file.name)
            return redirect(project_url("version", member.project, draft.pk))
    versions = visible_versions(member).select_related("published_by", "created_by", "deck")
    counted = versions.annotate(label_count=Count("codes", filter=Q(codes__codable=True)))
    ordered = counted.order_by(F("number").desc(nulls_first=True), "-pk")
    context = {"versions": ordered, "current": current_version(member.project), "form": form}
    return render(request, "taxonomy/versions/list.html", context)


@project_page(post=Role.EXPERT)
def version_start(request: HttpRequest, member: Member) -> HttpResponse:
    start = request.POST.get("start", "")
    if start not in actions.Start.values:
        raise InputError("Choose what the draft starts from.")
    draft = actions.start_draft(actor=member, start=actions.Start(start))
    return redirect(project_url("version", member.project, draft.pk))


@project_page(get=Role.ANNOTATOR)
def version_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member, pk)
    book = codebook_of(version)
    context = {"version": version, "book": book, "outline": outline(book, member), "tab": "codebook"}
    return render(request, "taxonomy/versions/codebook.html", context | {"current": current_version(member.project)})


@project_page(get=Role.ANNOTATOR)
def version_figure(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(request, "taxonomy/versions/figure.html", {"version": version_or_404(member, pk), "tab": "figure"})


@project_page(get=Role.ANNOTATOR)
def version_changes(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member, pk)
    old = version_compared(version, request.GET.get("since", ""))
    context = {"version": version, "old": old, "earlier": earlier_versions(version), "tab": "changes"}
    return render(request, "taxonomy/versions/changes.html", context | {"changes": changes_between(old, version)})


@project_page(get=Role.ANNOTATOR)
def version_file(request: HttpRequest, member: Member, pk: int, file_format: str) -> HttpResponseBase:
    return version_download(version_or_404(member, pk), file_format)


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def version_describe(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member, pk)
    seen = stamp(version.name, version.guidance)
    form = DescriptionForm(
        **posted(request), initial={"name": version.name, "guidance": version.guidance, "seen": seen}
    )
    if form.is_valid():
        with errors_shown_on(form):
            edits.describe_draft(actor=member, version=version, **form.cleaned_data)
            return redirect(project_url("version", member.project, pk))
    is_stale = with_fresh_stamp(form, seen)
    return render(request, "taxonomy/versions/describe.html", {"version": version, "form": form, "is_stale": is_stale})


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def version_publish(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member, pk)
    if not version.is_draft:
        return redirect(project_url("version", member.project, pk))
    seen, old = draft_stamp(version), previous_version(version)
    changes = changes_between(old, version)
    edited = [(change.key, change.name) for change in changes if change.kind == "redefined"]
    form = PublishForm(edited, **posted(request), initial={"seen": seen})
    if form.is_valid():
        with errors_shown_on(form):
            actions.publish(actor=member, version=version, **form.cleaned_data)
            messages.success(request, f"{version} is published. New rounds can use it.")
            return redirect(project_url("version", member.project, pk))
    with_fresh_stamp(form, seen)
    undefined = [code for code in codebook_of(version).labels if not code.definition]
    context = {"version": version, "old": old, "changes": changes, "form": form, "undefined": undefined}
    return render(request, "taxonomy/versions/publish.html", context | {"losses": losses(version)})


@project_page(post=Role.EXPERT)
def version_discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.discard_draft(actor=member, version=version_or_404(member, pk))
    return redirect(project_url("taxonomy-list", member.project))
