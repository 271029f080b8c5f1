from typing import Any

from django import forms
from django.utils.text import capfirst

from ingest.explore.forms import MAX_NUMBER
from ingest.samples.frames import strata_of
from ingest.samples.queries import samples
from smellsort.ranges import SEED
from workspace.models import Project
from workspace.web.forms import FoldedForm


class SampleForm(FoldedForm):
    name = forms.CharField(max_length=100)
    size = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_NUMBER,
        help_text="Leave it empty for the size that Cochran's formula gives.",
    )
    confidence = forms.FloatField(label="Confidence, %", initial=95, min_value=50, max_value=99.99)
    margin = forms.FloatField(label="Margin, ± %", initial=5, min_value=0.1, max_value=50)
    seed = forms.IntegerField(initial=1, help_text="The same data and seed give the same sample.", **SEED.bounds)
    ids = forms.FileField(
        label="List of conversations",
        required=False,
        help_text="An id on each line, or a table with a column of ids. The sample holds all their sessions, of any "
        "length, unless you give a size. It is marked as not random.",
    )
    stratify_by = forms.ChoiceField(required=False)
    equal_strata = forms.BooleanField(label="Draw as many from each stratum, not in proportion", required=False)

    folds = {
        "Precision and seed": ["confidence", "margin", "seed"],
        "Strata": ["stratify_by", "equal_strata"],
        "From a list of ids": ["ids"],
    }

    def __init__(self, project: Project, **arguments: Any) -> None:
        super().__init__(**arguments)
        strata = [(key, capfirst(by.label)) for key, by in strata_of(project).items()]
        self.fields["stratify_by"].choices = [("", "Do not stratify"), *strata]  # type: ignore[attr-defined]
        if (earlier := samples(project).order_by("pk")).exists():
            self.fields["leave_out"] = forms.ModelMultipleChoiceField(
                earlier, label="Leave out earlier samples", required=False, widget=forms.CheckboxSelectMultiple
            )

    def arguments(self) -> dict[str, Any]:
        data = {name: value for name, value in self.cleaned_data.items() if name != "ids"}
        return {**data, "confidence": data["confidence"] / 100, "margin": data["margin"] / 100}
