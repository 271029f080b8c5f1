from typing import Any

from django import forms

from ingest.audits.actions import SIZE
from smellsort.ranges import SEED
from workspace.models import Project
from workspace.projects.queries import people


class AuditForm(forms.Form):
    name = forms.CharField(max_length=100)
    size = forms.IntegerField(required=False, help_text="Leave it empty for 95% ± 5%.", **SIZE.bounds)
    seed = forms.IntegerField(required=False, help_text="Random if left empty.", **SEED.bounds)

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        self.fields["auditors"] = forms.ModelMultipleChoiceField(
            people(project), widget=forms.CheckboxSelectMultiple, help_text="Each checks all of it. Kappa needs two."
        )
        self.order_fields(["name", "auditors"])
