import re

from django import forms

from workspace.models import Member, Role


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=Role.choices,
        help_text="Annotators label and sort. Experts also run rounds, reconcile and adjudicate. "
        "Owners also manage people, sources and releases.",
    )
    note = forms.CharField(label="Who it is for", required=False, max_length=100, help_text="Only owners see this.")


class LanguagesForm(forms.Form):
    languages = forms.CharField(
        required=False,
        max_length=500,
        help_text="English names with commas between them, such as “English, Chinese”. Rounds assign only sessions "
        "in these languages. Leave it empty for any language.",
    )

    def clean_languages(self) -> list[str]:
        return re.split(r"[,;，、]", self.cleaned_data["languages"])


class MemberForm(LanguagesForm):
    role = forms.ChoiceField(choices=Role.choices)

    field_order = ["role"]


def initial_for(member: Member) -> dict[str, str]:
    return {"role": member.role, "languages": ", ".join(member.languages)}
