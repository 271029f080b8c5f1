from typing import Any

from django import forms

from smellsort.agreement.distances import DISTANCES, WEIGHTS
from workspace.web.forms import FoldedForm


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class NamesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(",") if name.strip()]


class LabelTablesForm(FoldedForm):
    """The fields after `tables` are the arguments of `smellsort.agreement.agreement`."""

    tables = FilesField(
        label="Files", help_text="CSV, TSV or XLSX: a row a rating, a column a rater, or a file a rater."
    )
    item = NamesField(
        required=False, label="Item column", help_text="Several, with commas, if they identify it together."
    )
    annotator = forms.CharField(required=False, label="Annotator column")
    label = forms.CharField(required=False, label="Label column")
    raters = NamesField(required=False, label="Rater columns", help_text="With commas, if each rater has a column.")
    cluster = forms.CharField(required=False, label="Cluster column", help_text="Such as the items' conversation.")
    separator = forms.CharField(required=False, help_text="What divides several labels in one cell.")
    missing = NamesField(required=False, label="Texts that mean not rated", help_text="Such as NA.")
    order = NamesField(required=False, label="Order of the labels", help_text="From lowest to highest, with commas.")
    weights = forms.ChoiceField(required=False, choices=[("", "none"), *((name, name) for name in WEIGHTS)])
    distance = forms.ChoiceField(
        required=False, label="Alpha's distance", choices=[("", "automatic"), *((name, name) for name in DISTANCES)]
    )

    folds = {
        "Name the columns": ["item", "annotator", "label", "raters", "cluster", "separator", "missing"],
        "Weight ordered labels": ["order", "weights", "distance"],
    }
