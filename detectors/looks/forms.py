from typing import Any

from django import forms

from detectors.choosing import checks_field
from detectors.looks.actions import DEFAULT_SIZE, MAX_DESCRIPTION_LENGTH, MAX_SIZE
from ingest.samples.queries import samples
from workspace.endpoints.forms import ModelField
from workspace.models import Project


class LookForm(forms.Form):
    description = forms.CharField(
        label="What to look for",
        max_length=MAX_DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="One behaviour in a sentence, such as: the assistant says that tests pass without running them.",
    )
    size = forms.IntegerField(label="Sessions to draw at random", min_value=1, max_value=MAX_SIZE, initial=DEFAULT_SIZE)

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        self.fields["sample"] = forms.ModelChoiceField(
            samples(project), label="Or a sample that exists", required=False, empty_label="Draw a new one"
        )


class ApprovalForm(forms.Form):
    model = ModelField(label="Judge")
    checks = checks_field()


class UseForm(forms.Form):
    name = forms.CharField(label="The code’s name", max_length=200, required=False)

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        self.fields["deck"] = forms.ModelChoiceField(
            project.decks.all(), required=False, empty_label="A deck of its own"
        )
