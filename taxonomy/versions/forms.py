from typing import Any

from django import forms

from smellsort.codebook import Codebook
from smellsort.codebook.tree import MAX_NAME_LENGTH
from taxonomy.models import Code


def _paragraph(label: str, help_text: str = "", rows: int = 3) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


def _other_codes(book: Codebook, key: str) -> list[tuple[str, str]]:
    """Every code but this one and those under it, each named by its path."""
    paths = (book.path(code.key) for code in book.codes)
    return [
        (path[-1].key, " / ".join(code.name for code in path))
        for path in paths
        if all(code.key != key for code in path)
    ]


class ImportForm(forms.Form):
    file = forms.FileField(label="Codebook file", help_text="CSV, XLSX, JSON, .qdc or .qdpx. It becomes a draft.")


class DescriptionForm(forms.Form):
    name = forms.CharField(max_length=100)
    guidance = _paragraph("General rules", "Rules that hold for all codes, such as which wins when several fit.", 12)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)


class CodeForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, help_text="Renaming keeps the code's labels.")
    codable = forms.BooleanField(label="Raters can put it on a turn (untick for a category)", required=False)
    definition = _paragraph("Definition", rows=2)
    use_when = _paragraph("Use when")
    avoid_when = _paragraph("Do not use when")
    applies_to = forms.ChoiceField(choices=Code.Target)
    needs_earlier_turn = forms.BooleanField(label="It needs an earlier turn to offend against", required=False)
    choice = forms.ChoiceField(label="For a category: how many of its codes apply", choices=Code.Choice, required=False)
    unit = forms.ChoiceField(label="For a category: what they apply to", choices=Code.Unit, required=False)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, book: Codebook, key: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = [("", "The top level"), *_other_codes(book, key)]
        self.fields["parent"] = forms.ChoiceField(label="Under", required=False, choices=choices)
        self.order_fields(["name", "parent", "codable", "choice", "unit"])

    def clean_choice(self) -> str:
        return self.cleaned_data["choice"] or Code.Choice.ANY.value

    def clean_unit(self) -> str:
        return self.cleaned_data["unit"] or Code.Unit.TURN.value


class MergeForm(forms.Form):
    def __init__(self, book: Codebook, key: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["into"] = forms.ChoiceField(
            label="Merge into",
            choices=[("", "Choose a code"), *_other_codes(book, key)],
            help_text="That code takes over this one's labels, cards and examples.",
        )


class SplitForm(forms.Form):
    names = _paragraph("Split into", "A name a line. Turns that had this code will need another look.")

    def clean_names(self) -> list[str]:
        return [line for line in self.cleaned_data["names"].splitlines() if line.strip()]


class ExampleForm(forms.Form):
    text = _paragraph("Example", "Leave it empty to quote the start of the turn that you name below.")
    text.strip = False  # Code keeps the indentation of its first line.
    why = forms.CharField(label="Why", required=False)
    counter = forms.BooleanField(label="It is a counter-example", required=False)
    conversation_id = forms.CharField(label="Conversation id", required=False)
    turn = forms.IntegerField(required=False, min_value=1, max_value=10**6)


class PublishForm(forms.Form):
    note = _paragraph("Why this version", "Goes into the methods report of releases.", 2)
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, edited: list[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if edited:
            self.fields["reworded"] = forms.MultipleChoiceField(
                label="Only the wording changed",
                choices=edited,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="Earlier labels stay valid for a code that you tick. For the rest, earlier turns count as "
                "not assessed, and those that had the code need another look.",
            )
            self.order_fields(["reworded"])
