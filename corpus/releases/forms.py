from typing import Any

from django import forms

from annotator.labels.blindness import rounds_in_sight
from annotator.models import Round
from corpus.contents.options import Options, RepeatRule
from workspace.models import Member
from workspace.web.forms import FoldedForm


class ReleaseForm(FoldedForm):
    """The fields from `repeats` on are the release's options."""

    rounds = forms.ModelMultipleChoiceField(
        Round.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick the rounds to release."},
    )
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

    folds = {"Splits, masking and metadata": list(Options.__dataclass_fields__)}

    def __init__(self, member: Member, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.choices = rounds_in_sight(member)
        self.fields["rounds"].queryset = self.choices  # type: ignore[attr-defined]
        if len(self.choices) == 1:
            self.initial["rounds"] = list(self.choices)
