from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from annotator.imports.actions import LabelImport, NoLabelsError, import_labels, target_codebook
from annotator.imports.forms import LabelUploadForm
from annotator.imports.layout import found_columns, header_hints, parts_of
from annotator.imports.table import Blank
from smellsort.agreement.sheets import Sheet, file_sheet
from smellsort.codebook import builtin_codebook
from smellsort.errors import SmellsortError
from smellsort.tables.columns import AND
from taxonomy.versions.queries import codebook_of, current_version
from workspace.models import Member, Role
from workspace.web.access import project_page
from workspace.web.forms import errors_shown_on, posted
from workspace.web.table_preview import ROWS_SHOWN

_SECOND_ID, _SECOND_LABEL = "second_id", "second_label"
_PICKS = {
    "conversation_id": "Conversation id",
    _SECOND_ID: "Second part of the id",
    "turn": "Turn",
    "annotator": "Rater",
    "label": "Label",
    _SECOND_LABEL: "More labels",
    "earlier_turn": "Earlier turn",
    "quote": "Quote",
    "note": "Note",
    "prompt": "Prompt",
}
# The choices that stand for no column, and for leaving a label out. No code has this key.
_NONE = "-"
_MAX_LABELS_TO_MAP = 100


@project_page(get=Role.OWNER, post=Role.OWNER)
def label_import(request: HttpRequest, member: Member) -> HttpResponse:
    form = _form(request, member)
    if form.is_valid():
        with errors_shown_on(form):
            done = _import(request, member, form.cleaned_data, _sheet(request, form.cleaned_data), preview=False)
            return render(request, "annotator/imports/report.html", {"done": done})
    return render(request, "annotator/imports/upload.html", {"form": form, "version": current_version(member.project)})


@project_page(post=Role.OWNER)
def label_preview(request: HttpRequest, member: Member) -> HttpResponse:
    """The file's first rows, the choice of columns and codes, and what an import would do with them."""
    form, context = _form(request, member), dict[str, Any]()
    form.fields["round"].required = False
    if "file" not in request.FILES or not form.is_valid():
        return render(request, "components/form_errors.html", {"form": form if request.FILES else None})
    data, unknown = form.cleaned_data, dict[str, int]()
    try:
        context["book"] = target_codebook(member.project, data["round"])
        sheet = _sheet(request, data)
        context |= _columns(request.POST, sheet)
        context["done"] = _import(
            request, member, data | {"round": data["round"] or sheet.name[:100]}, sheet, preview=True
        )
        unknown = context["done"].unknown_labels
    except SmellsortError as error:
        context["problem"] = error
        unknown = error.unknown_labels if isinstance(error, NoLabelsError) else {}
    chosen = _label_choices(request.POST)
    labels = sorted({*chosen, *list(unknown)[:_MAX_LABELS_TO_MAP]})
    context["labels"] = [(label, unknown.get(label), chosen.get(label, "")) for label in labels]
    return render(request, "annotator/imports/preview.html", context)


def _form(request: HttpRequest, member: Member) -> LabelUploadForm:
    version = current_version(member.project)
    return LabelUploadForm(member.project, codebook_of(version) if version else builtin_codebook(), **posted(request))


def _sheet(request: HttpRequest, data: Mapping[str, Any]) -> Sheet:
    return file_sheet(data["file"], header_hints(_picked(request.POST)))


def _import(
    request: HttpRequest, member: Member, data: Mapping[str, Any], sheet: Sheet, *, preview: bool
) -> LabelImport:
    mapping = _picked(request.POST)
    found = {key: sheet.headers[at] for key, at in found_columns(sheet, mapping).items()}
    for key, second in (("conversation_id", _SECOND_ID), ("label", _SECOND_LABEL)):
        if header := mapping.pop(second, ""):
            mapping[key] = AND.join(filter(None, [found.get(key), header]))
    return import_labels(
        project=member.project,
        actor=member,
        source=sheet,
        round_name=data["round"],
        kind=Member.Kind(data["kind"]),
        mapping=mapping,
        label_map={label: "" if to == _NONE else to for label, to in _label_choices(request.POST).items()},
        blank=data["blank"] or Blank.REPORT,
        preview=preview,
        **{name: data[name] for name in ("codes", "ids_of", "annotator", "source_turns")},
    )


def _picked(data: QueryDict) -> dict[str, str]:
    """The headers that were chosen. An empty one says that the file has no such column."""
    choices = {key: str(data.get(f"column_{key}", "")) for key in _PICKS}
    return {key: "" if choice == _NONE else choice for key, choice in choices.items() if choice}


def _label_choices(data: QueryDict) -> dict[str, str]:
    return {label: to for label, to in zip(data.getlist("map_from"), data.getlist("map_to"), strict=False) if to}


def _columns(data: QueryDict, sheet: Sheet) -> dict[str, Any]:
    found = {key: sheet.headers[at] for key, at in found_columns(sheet, {}).items()}
    return {
        "headers": sheet.headers,
        "rows": [["; ".join(parts_of(cell)) for cell in cells] for _, cells in sheet.rows[:ROWS_SHOWN]],
        "picks": [(key, label, found.get(key), data.get(f"column_{key}", "")) for key, label in _PICKS.items()],
    }
