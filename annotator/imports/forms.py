from django import forms

from workspace.models import Member


class LabelUploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, TSV or XLSX.")
    round = forms.CharField(max_length=100, help_text="A new round's name, or an imported round to add to.")
    kind = forms.ChoiceField(
        label="The raters are",
        choices=[(Member.Kind.PERSON, "People"), (Member.Kind.MODEL, "Models")],
        initial=Member.Kind.PERSON,
        widget=forms.RadioSelect,
    )
