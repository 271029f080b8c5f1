from typing import Any

from django import forms

from corpus.releases.queries import visible_releases
from workspace.models import Member

LIVE_HELP = "The user's next message is evidence too, but a detector that works during a chat never has it."


def release_field(member: Member) -> forms.Field:
    return forms.ModelChoiceField(visible_releases(member).order_by("-pk"), empty_label=None)


class TrainingForm(forms.Form):
    name = forms.CharField(max_length=100, required=False, help_text="It gets a number if you leave this empty.")
    live = forms.BooleanField(label="Live: never look at later turns", required=False, help_text=LIVE_HELP)

    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(**options)
        self.fields = {"release": release_field(member), **self.fields}
