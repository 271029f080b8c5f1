from typing import Any

from django import forms

from corpus.releases.queries import visible_releases
from detectors.choosing import detector_fields, from_form
from detectors.models import Run
from detectors.runs.leads import Favour
from detectors.runs.queries import code_counts
from ingest.samples.queries import samples
from taxonomy.versions.queries import published_versions
from workspace.models import Member


class _SourceField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.name)


class RunForm(forms.Form):
    def __init__(self, member: Member, *, with_model: bool, **options: Any) -> None:
        super().__init__(**options)
        self.member, project = member, member.project
        self.fields.update(detector_fields(member, with_model=with_model))
        if with_model:
            self.fields["examples_from"] = forms.ModelChoiceField(
                visible_releases(member),
                required=False,
                empty_label="No release",
                help_text="The judge gets this release's taxonomy, and a few examples from its training split.",
            )
            self.fields["version"] = forms.ModelChoiceField(
                published_versions(project), label="Or a taxonomy alone", required=False, empty_label="The current one"
            )
        self.fields["sample"] = forms.ModelChoiceField(
            samples(project), label="Only a sample", required=False, empty_label="All coding sessions"
        )
        self.fields["source"] = _SourceField(
            project.sources.filter(withdrawn_at=None),
            label="Or only a source",
            required=False,
            empty_label="All but simulated ones",
        )

    def run(self) -> Run:
        return Run(project=self.member.project, **from_form(self.member, self.cleaned_data))


class TargetedSampleForm(forms.Form):
    name = forms.CharField(max_length=100)
    size = forms.IntegerField(label="At most this many sessions", min_value=1, max_value=100_000, initial=50)
    favour = forms.ChoiceField(
        choices=Favour.choices,
        help_text="The likeliest find rare smells soonest. The most uncertain teach a learned detector most.",
    )
    code = forms.ChoiceField(label="Smell", required=False)

    def __init__(self, run: Run, **options: Any) -> None:
        super().__init__(**options)
        codes = [(code["key"], code["name"]) for code in code_counts(run) if code["doubts"] or not code["not_covered"]]
        self.fields["code"].choices = [("", "Any"), *codes]  # type: ignore[attr-defined]


class SuggestionsForm(forms.Form):
    def __init__(self, run: Run, **options: Any) -> None:
        super().__init__(**options)
        rounds = run.project.rounds.filter(
            closed_at=None, version__isnull=False, is_calibration=False, is_imported=False
        )
        self.fields["round"] = forms.ModelChoiceField(
            rounds, empty_label="Choose a round", help_text="An open labelling round with no labels yet."
        )
