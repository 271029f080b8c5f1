from typing import Any

from django import forms

from annotator.agreement.queries import rounds_in_sight
from annotator.models import Round
from corpus.releases.options import Options, RepeatRule
from workspace.models import Member


class ReleaseForm(forms.Form):
    """The fields from `repeats` on are the release's options."""

    rounds = forms.ModelMultipleChoiceField(Round.objects.none(), widget=forms.CheckboxSelectMultiple)
    name = forms.CharField(max_length=100, required=False, help_text="Such as v1.0. Left empty, one is made up.")
    repeats = forms.ChoiceField(
        label="When several rounds assessed a turn",
        choices=RepeatRule,
        help_text="Code by code. People outrank models, and two raters or a verdict outrank one rater. With “must "
        "agree”, a code that two rounds settled differently is unresolved.",
    )
    shares = forms.CharField(initial="70/15/15", max_length=20, help_text="Percent for train, validation and test.")
    seed = forms.IntegerField(initial=Options.seed, help_text="Conversations of earlier releases keep their side.")
    unmasked = forms.BooleanField(label="Keep credentials and e-mail addresses in the internal edition", required=False)
    restricted_text = forms.BooleanField(
        label="Keep text that may not be passed on (such as LMSYS) in the internal edition", required=False
    )
    creator = forms.CharField(required=False, help_text="Who made the corpus.")
    licence = forms.CharField(label="Licence of the labels", required=False, help_text="Such as CC BY 4.0.")
    url = forms.CharField(label="Address", required=False, help_text="Where it will be published.")
    date = forms.CharField(required=False, help_text="Such as 2026-03-31. By default, the day of the last label.")

    def __init__(self, member: Member, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.choices = rounds_in_sight(member)
        self.fields["rounds"].queryset = self.choices  # type: ignore[attr-defined]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in Options.__dataclass_fields__]

    def has_option_errors(self) -> bool:
        return bool(self.non_field_errors()) or any(field.errors for field in self.option_fields())
