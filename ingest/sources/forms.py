from typing import Any

from django import forms

from ingest.models import Source
from ingest.sources.actions import reading_options
from ingest.sources.preview import Preview
from smellsort.readers import FORMATS

COLUMN_LABELS = {
    "conversation_id": "Conversation id",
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
        chosen = source.options.get("columns", {})
        initial = {key: f"={header}" if header else _ABSENT for key, header in chosen.items()}
        super().__init__(initial={**source.options, **initial}, **arguments)
        for key, label in COLUMN_LABELS.items() if preview.headers else ():
            found = preview.columns.get(key) if key not in chosen else None
            automatic = ("", f"{found} (found)" if found else "Automatic")
            choices = [automatic, *((f"={header}", header) for header in preview.headers), (_ABSENT, "No such column")]
            self.fields[key] = forms.ChoiceField(label=label, required=False, choices=choices)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in COLUMN_LABELS if key in self.fields]

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        columns = {key: data[key][1:] for key in COLUMN_LABELS if data.get(key)}
        return reading_options(format=data["format"], columns=columns, licence=data["licence"])


class LicenceForm(forms.Form):
    licence = forms.CharField(required=False, max_length=200, widget=forms.TextInput({"list": "licences"}))
    sharing = forms.ChoiceField(choices=Source.Sharing.choices, widget=forms.RadioSelect)
