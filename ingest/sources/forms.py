from typing import Any

from django import forms
from django.utils.text import Truncator

from ingest.models import Source
from ingest.sources.actions import reading_options
from ingest.sources.preview import Preview
from smellsort.readers import FORMATS
from smellsort.readers.formats.table import ROLE_KEY, ROLES, unknown_roles
from smellsort.tables.columns import AND

_SECOND_ID = "second_id"
COLUMN_LABELS = {
    "conversation_id": "Conversation id",
    _SECOND_ID: "Second part of the id",
    "order": "Order",
    "role": "Role",
    "content": "Message",
    "prompt": "Prompt",
    "answer": "Answer",
    "model": "Model",
    "timestamp": "Time",
}
_ABSENT = "-"


class ReadingForm(forms.Form):
    """How to read an upload. A column's choice is `=<header>`, so that no header is taken for another choice."""

    format = forms.ChoiceField(
        required=False, choices=[("", "Tell by content"), *((name, known.title) for name, known in FORMATS.items())]
    )
    licence = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.TextInput({"list": "licences"}),
        help_text="An open licence makes the source public. Leave it empty for your own logs.",
    )

    def __init__(self, source: Source, preview: Preview, **arguments: Any) -> None:
        chosen = dict(source.options.get("columns", {}))
        if AND in chosen.get("conversation_id", ""):
            chosen["conversation_id"], chosen[_SECOND_ID] = chosen["conversation_id"].split(AND, 1)
        initial = {key: f"={header}" if header else _ABSENT for key, header in chosen.items()}
        self._found_id = preview.columns.get("conversation_id", "")
        super().__init__(initial={**source.options, **initial}, **arguments)
        for key, label in COLUMN_LABELS.items() if preview.headers else ():
            found = preview.columns.get(key) if key not in chosen else None
            automatic = ("", f"{found} (found)" if found else "None" if key == _SECOND_ID else "Automatic")
            choices = [automatic, *((f"={header}", header) for header in preview.headers), (_ABSENT, "No such column")]
            self.fields[key] = forms.ChoiceField(label=label, required=False, choices=choices)
        if keepable := dict.fromkeys(source.options.get("keep", ()), "") | preview.keepable:
            self.fields["keep"] = forms.MultipleChoiceField(
                label="Keep as metadata",
                required=False,
                choices=[(name, f"{name} ({Truncator(text).chars(24)})") for name, text in keepable.items()],
                widget=forms.CheckboxSelectMultiple,
                help_text="For filters, strata and tables. Leave out whatever identifies a person.",
            )
        roles = [ROLE_KEY + name for name in unknown_roles(preview.skipped)[:10]]
        for key in dict.fromkeys([*(key for key in chosen if key.startswith(ROLE_KEY)), *roles]):
            choices = [("", "Not known"), *((f"={role}", role.capitalize()) for role in ROLES)]
            self.fields[key] = forms.ChoiceField(
                label=f"“{key.removeprefix(ROLE_KEY)}” is", required=False, choices=choices
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in COLUMN_LABELS or field.name.startswith(ROLE_KEY)]

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        columns = {field.name: data[field.name][1:] for field in self.column_fields() if data.get(field.name)}
        if second := columns.pop(_SECOND_ID, ""):
            columns["conversation_id"] = f"{columns.get('conversation_id') or self._found_id}{AND}{second}"
        return reading_options(
            format=data["format"], columns=columns, licence=data["licence"], keep=data.get("keep", ())
        )


class LicenceForm(forms.Form):
    licence = forms.CharField(required=False, max_length=200, widget=forms.TextInput({"list": "licences"}))
    sharing = forms.ChoiceField(choices=Source.Sharing.choices, widget=forms.RadioSelect)
