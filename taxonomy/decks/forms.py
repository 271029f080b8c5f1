from typing import Any

from django import forms

from ingest.models import Sample
from taxonomy.models import Iteration, TaxonomyVersion
from taxonomy.versions.queries import published_versions
from workspace.models import Member, Project

TABLE_FILES = forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"})


class DeckSettingsForm(forms.Form):
    name = forms.CharField(max_length=100)
    instructions = forms.CharField(
        required=False,
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="Shown on the board. For example: group the cards by what went wrong, not by language or topic.",
    )
    allows_alike = forms.BooleanField(
        required=False,
        label="Offer “cards like this one”",
        help_text="It finds cards with similar words. That saves time, and may steer all sorters the same way.",
    )


class IterationForm(forms.Form):
    kind = forms.ChoiceField(
        choices=Iteration.Kind.choices, initial=Iteration.Kind.OPEN, widget=forms.RadioSelect, label="Kind of sort"
    )
    version = forms.ModelChoiceField(
        TaxonomyVersion.objects.none(),
        required=False,
        label="Taxonomy",
        empty_label="None",
        help_text="For a closed or hybrid sort.",
    )

    def __init__(self, project: Project, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["version"].queryset = published_versions(project)  # type: ignore[attr-defined]


class DeckForm(IterationForm, DeckSettingsForm):
    field_order = ["name", "instructions", "kind", "version"]


class SampleCardsForm(forms.Form):
    sample = forms.ModelChoiceField(Sample.objects.none(), empty_label=None)

    def __init__(self, project: Project, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["sample"].queryset = project.samples.order_by("-pk")  # type: ignore[attr-defined]


class CardTableForm(forms.Form):
    file = forms.FileField(
        widget=TABLE_FILES,
        label="Table of cards",
        help_text="CSV, TSV or XLSX with the column “note”. Optional: “id”, “quote”, “conversation_id” and “turn”.",
    )


class SortsFileForm(forms.Form):
    file = forms.FileField(
        widget=TABLE_FILES,
        label="Table of sorts",
        help_text="A kardSort file, or a row a card and sorter, with the columns “item”, “annotator” and “label”.",
    )
    nested = forms.BooleanField(required=False, initial=True, label="A / in a pile's name separates nested piles")
    kind = forms.ChoiceField(choices=Member.Kind.choices, initial=Member.Kind.PERSON, label="Each sorter is a")
    as_members = forms.BooleanField(required=False, label="Sorters are the members of the same name")
