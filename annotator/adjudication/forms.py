from typing import Any

from django import forms

from annotator.adjudication.serializers import LONGEST_TEXT
from annotator.labels.states import TurnState


class VerdictForm(forms.Form):
    code_keys = forms.MultipleChoiceField(required=False)
    reason = forms.CharField(required=False, max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2}))
    replaces = forms.IntegerField(required=False)

    def __init__(self, state: TurnState, **kwargs: Any) -> None:
        initial = {"code_keys": state.labels, "reason": state.verdict.reason if state.verdict else ""}
        super().__init__(initial=initial, **kwargs)
        self.fields["code_keys"].choices = [(key, key) for key in state.code_keys]  # type: ignore[attr-defined]


class CommentForm(forms.Form):
    text = forms.CharField(label="Comment", max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2}))


class ExampleForm(forms.Form):
    key = forms.CharField()
    text = forms.CharField(required=False, strip=False, max_length=LONGEST_TEXT)
