from typing import Any

from django import forms

from taxonomy.board.layout import ASIDE, DISCARDED, TRAYS, Layout
from taxonomy.board.serializers import MOST_REVISIONS


class FirstDraftForm(forms.Form):
    clusters = forms.IntegerField(min_value=1)
    categories = forms.IntegerField(min_value=1, required=False)
    keep_singles = forms.BooleanField(required=False)


class SettleForm(forms.Form):
    to = forms.ChoiceField(label="It belongs in")
    why = forms.CharField(max_length=1000, label="Because")
    key = forms.SlugField(max_length=64, widget=forms.HiddenInput)
    base = forms.IntegerField(min_value=0, max_value=MOST_REVISIONS, widget=forms.HiddenInput)

    def __init__(self, layout: Layout, **arguments: Any) -> None:
        super().__init__(**arguments)
        codes = (pile for pile in layout.in_tree_order() if not layout.is_category(pile.id))
        piles = [(pile.id, layout.name_of(pile.id)) for pile in codes]
        trays = [(tray, TRAYS[tray]) for tray in (ASIDE, DISCARDED)]
        self.fields["to"].choices = [("", "Choose a pile"), *piles, *trays]  # type: ignore[attr-defined]


class CommentForm(forms.Form):
    text = forms.CharField(max_length=5000, label="Comment", widget=forms.Textarea(attrs={"rows": 2}))
    card = forms.IntegerField(required=False, widget=forms.HiddenInput)


class TaxonomyForm(forms.Form):
    name = forms.CharField(max_length=100, label="Name of the taxonomy")
    revision = forms.IntegerField(widget=forms.HiddenInput)
