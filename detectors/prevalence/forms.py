from typing import Any

from django import forms

from detectors.prevalence.queries import countable_rounds
from detectors.prevalence.units import groupings
from detectors.runs.queries import finished_runs
from workspace.models import Member


class PrevalenceForm(forms.Form):
    """Its fields are those of a `Question`."""

    by = forms.ChoiceField(label="Group by")
    unit = forms.ChoiceField(label="Count", choices=[("turn", "Turns"), ("session", "Sessions")])
    reference = forms.CharField(label="Compare with", required=False, widget=forms.Select(choices=[("", "The rest")]))

    def __init__(self, member: Member, query: dict[str, Any]) -> None:
        rounds, runs = countable_rounds(member).exclude(sample__is_random=False), finished_runs(member)
        runs = runs.exclude(sample__is_random=False)
        if not query.keys() & {"round", "run"}:
            newest_run = runs.first()
            rated = rounds.filter(items__assignments__state="submitted").first()
            query = query | ({"round": rated.pk} if rated else {"run": newest_run.pk} if newest_run else {})
        super().__init__({"by": "model", "unit": "turn"} | query)
        self.fields["by"].choices = list(groupings(member.project).items())  # type: ignore[attr-defined]
        self.has_choices = rounds.exists() or runs.exists()
        self.fields = {
            "round": forms.ModelChoiceField(rounds, label="Labels", required=False, empty_label="None"),
            "run": forms.ModelChoiceField(runs, label="Detector", required=False, empty_label="None"),
            **self.fields,
        }

    def offer_references(self, groups: list[str]) -> None:
        self.fields["reference"].widget.choices = [("", "The rest"), *((group, group) for group in groups)]
