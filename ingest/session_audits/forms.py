from typing import Any

from django import forms

from ingest.session_audits.actions import MOST_SEED, MOST_SESSIONS
from workspace.models import Member, Project
from workspace.projects.queries import people


class AuditForm(forms.Form):
    name = forms.CharField(max_length=100)
    auditors = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        help_text="Each checks every session. Kappa needs two.",
    )
    size = forms.IntegerField(
        required=False, min_value=1, max_value=MOST_SESSIONS, help_text="Leave it empty for 95% ± 5%."
    )
    seed = forms.IntegerField(required=False, min_value=0, max_value=MOST_SEED, help_text="Random if left empty.")
    multi_turn_only = forms.BooleanField(label="Only multi-turn sessions", required=False)

    def __init__(self, project: Project, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["auditors"].queryset = people(project)  # type: ignore[attr-defined]
