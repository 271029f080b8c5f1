from typing import Any

from django import forms

from detectors.choosing import checks_field
from detectors.models import Evaluation
from detectors.training.forms import LIVE_HELP, release_field
from workspace.endpoints.forms import ModelField
from workspace.models import Member


class VersionForm(forms.Form):
    model = ModelField(label="Judge")
    live = forms.BooleanField(label="Live: judge each turn without the later ones", required=False, help_text=LIVE_HELP)
    checks = checks_field()

    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(**options)
        self.member = member
        self.fields = {"release": release_field(member), **self.fields}

    def evaluation(self) -> Evaluation:
        return Evaluation(project=self.member.project, **self.cleaned_data)


def _rule_field(label: str, *, required: bool = False) -> forms.Field:
    return forms.CharField(label=label, required=required, max_length=10_000, widget=forms.Textarea({"rows": 4}))


class RuleForm(forms.Form):
    definition = _rule_field("Definition", required=True)
    use_when = _rule_field("Use when")
    avoid_when = _rule_field("Do not use when")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
