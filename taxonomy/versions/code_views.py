"""The pages of one code: reading it with its cards and history, and editing it in a draft."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from taxonomy.models import TaxonomyVersion
from taxonomy.versions import edits
from taxonomy.versions.access import version_or_404
from taxonomy.versions.documents import outline
from taxonomy.versions.forms import CodeForm, ExampleForm, MergeForm, SplitForm
from taxonomy.versions.losses import code_use
from taxonomy.versions.queries import cards_behind, code_history, codebook_of, stamp
from taxonomy.versions.stale_forms import with_fresh_stamp
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.navigation import project_url
from workspace.web.paging import page_of


@project_page(get=Role.EXPERT, post=Role.EXPERT)
def code_new(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member, pk)
    form = CodeForm(codebook_of(version), **posted(request), initial={"codable": True, "applies_to": "either"})
    if form.is_valid():
        with errors_shown_on(form):
            del form.cleaned_data["seen"]
            return _to_codebook(version, edits.add_code(actor=member, version=version, **form.cleaned_data))
    return render(request, "taxonomy/versions/new_code.html", {"version": version, "form": form})


@project_page(get=Role.ANNOTATOR, post=Role.EXPERT)
def code_page(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version = version_or_404(member, pk, key)
    book = codebook_of(version)
    form = CodeForm(book, key, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            edits.edit_code(actor=member, version=version, key=key, **form.cleaned_data)
            return _to_codebook(version, key)
    bound = {"form": form, "is_stale": with_fresh_stamp(form, stamp(book[key]))} if form.is_bound else {}
    return _show(request, member, version, key, **bound)


@project_page(post=Role.EXPERT)
def code_merge(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version = version_or_404(member, pk, key)
    form = MergeForm(codebook_of(version), key, **posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            edits.merge_code(actor=member, version=version, key=key, **form.cleaned_data)
            return _to_codebook(version, form.cleaned_data["into"])
    return _show(request, member, version, key, merge_form=form)


@project_page(post=Role.EXPERT)
def code_split(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version = version_or_404(member, pk, key)
    form = SplitForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            edits.split_code(actor=member, version=version, key=key, **form.cleaned_data)
            return _to_codebook(version, key)
    return _show(request, member, version, key, split_form=form)


@project_page(post=Role.EXPERT)
def code_shift(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version = version_or_404(member, pk, key)
    edits.shift_code(actor=member, version=version, key=key, by=-1 if request.POST.get("to") == "up" else 1)
    return _to_codebook(version, key)


@project_page(post=Role.EXPERT)
def code_remove(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    edits.remove_code(actor=member, version=version_or_404(member, pk, key), key=key)
    return redirect(project_url("version", member.project, pk))


@project_page(post=Role.EXPERT)
def example_add(request: HttpRequest, member: Member, pk: int, key: str) -> HttpResponse:
    version = version_or_404(member, pk, key)
    form = ExampleForm(**posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            example = edits.written_example(actor=member, **form.cleaned_data)
            edits.add_example(actor=member, version=version, key=key, example=example)
            return redirect(project_url("code", member.project, pk, key) + "#examples")
    return _show(request, member, version, key, example_form=form)


@project_page(post=Role.EXPERT)
def example_remove(request: HttpRequest, member: Member, pk: int, key: str, example: str) -> HttpResponse:
    edits.remove_example(actor=member, version=version_or_404(member, pk, key), key=key, example_stamp=example)
    return redirect(project_url("code", member.project, pk, key) + "#examples")


def _show(request: HttpRequest, member: Member, version: TaxonomyVersion, key: str, **bound: Any) -> HttpResponse:
    book = codebook_of(version)
    context = {
        "version": version,
        "item": next(item for item in outline(book, member) if item.code.key == key),
        "history": code_history(version, key),
        "page": page_of(request, cards_behind(version, key)) if member.is_expert else None,
        "use": code_use(version, key, member, request.GET.get("page", "")) if member.is_expert else None,
        "form": CodeForm(book, key, initial=asdict(book[key]) | {"seen": stamp(book[key])}),
        "merge_form": MergeForm(book, key),
        "split_form": SplitForm(),
        "example_form": ExampleForm(),
    }
    return render(request, "taxonomy/versions/code.html", context | bound)


def _to_codebook(version: TaxonomyVersion, key: str) -> HttpResponse:
    return redirect(f"{project_url('version', version.project, version.pk)}#code-{key}")
