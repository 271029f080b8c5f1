from typing import Any

from django import forms

from annotator.imports.table import Blank
from ingest.models import Source
from smellsort.codebook import Codebook
from workspace.models import Member, Project
from workspace.web.forms import FoldedForm


class LabelUploadForm(FoldedForm):
    file = forms.FileField(help_text="CSV, TSV, XLSX, JSON Lines, or Label Studio's JSON or CSV.")
    round = forms.CharField(max_length=100, help_text="A new round's name, or an imported round to add to.")
    annotator = forms.CharField(label="Rater", required=False, max_length=200, help_text="For a file that names none.")
    kind = forms.ChoiceField(
        label="The raters are",
        choices=[(Member.Kind.PERSON, "People"), (Member.Kind.MODEL, "Models")],
        initial=Member.Kind.PERSON,
        widget=forms.RadioSelect,
    )
    ids_of = forms.ModelChoiceField(
        Source.objects.none(),
        required=False,
        label="Source",
        empty_label="Any",
        help_text="Whose ids the file uses. Needed only if several chats came with the same id.",
    )
    source_turns = forms.BooleanField(label="Its turns have the numbers of the chats' own table", required=False)
    blank = forms.ChoiceField(label="A row with no label", choices=Blank.choices, required=False)
    codes = forms.MultipleChoiceField(
        required=False,
        label="Codes that the file judged",
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked it judged all, unless its columns say otherwise. A judged code that it never "
        "uses is absent on all its turns.",
    )
    folds = {"How to read it": ["ids_of", "source_turns", "blank"], "Which codes it judged": ["codes"]}

    def __init__(self, project: Project, book: Codebook, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["ids_of"].queryset = project.sources.order_by("pk")  # type: ignore[attr-defined]
        self.fields["codes"].choices = [(code.key, code.name) for code in book.labels]  # type: ignore[attr-defined]
