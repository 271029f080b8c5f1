from collections.abc import Mapping

from django import forms

from annotator.imports.table import COLUMNS
from workspace.models import Member


class LabelUploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, TSV or XLSX.")
    round = forms.CharField(max_length=100, help_text="A new round's name, or an imported round to add to.")
    kind = forms.ChoiceField(
        label="The raters are",
        choices=[(Member.Kind.PERSON, "People"), (Member.Kind.MODEL, "Models")],
        initial=Member.Kind.PERSON,
        widget=forms.RadioSelect,
    )


def chosen_columns(data: Mapping[str, object]) -> dict[str, str]:
    """The headers that were picked in the preview, if it was shown."""
    return {column.key: str(data[name]) for column in COLUMNS if (name := f"column_{column.key}") in data}
