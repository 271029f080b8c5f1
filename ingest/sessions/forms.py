from django import forms

from workspace.endpoints.forms import ModelField


class ModelSplitForm(forms.Form):
    model = ModelField()
    only_unsure = forms.BooleanField(
        label="Only where the local method is unsure",
        required=False,
        initial=True,
        help_text="Conversations that someone has reviewed are never sent.",
    )
