from collections import Counter
from typing import Any

from django import forms
from django.http import QueryDict

from ingest.explore.census import Census
from ingest.explore.filters import Filters
from smellsort.errors import InputError
from smellsort.plurals import counted
from workspace.models import Project

MAX_NUMBER = 2**31 - 1


class MetadataSelect(forms.Select):
    """The choice for one name. All of them are sent as `where`, with values such as `type=issue`."""

    def __init__(self, metadata_name: str, choices: list[tuple[str, str]]) -> None:
        super().__init__(choices=choices)
        self.prefix = f"{metadata_name}="

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context("where", value, attrs)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return next((pair for pair in _pairs(data) if pair.startswith(self.prefix)), "")


def _pairs(data: Any) -> list[str]:
    return [pair for pair in data.getlist("where") if pair] if isinstance(data, QueryDict) else []


class FilterForm(forms.Form):
    """The choices carry their counts. Any value is taken, so that an old link gives an empty list and no error."""

    query = forms.CharField(
        label="Search",
        required=False,
        max_length=300,
        widget=forms.SearchInput({"placeholder": 'words, read_csv, "a phrase", pre*'}),
    )
    source = forms.IntegerField(required=False, min_value=0, max_value=MAX_NUMBER, widget=forms.Select)
    model = forms.CharField(required=False, widget=forms.Select)
    language = forms.CharField(required=False, widget=forms.Select)
    programming_language = forms.CharField(required=False, widget=forms.Select)
    min_turns = forms.IntegerField(label="Turns from", required=False, min_value=1, max_value=MAX_NUMBER)
    max_turns = forms.IntegerField(label="Turns up to", required=False, min_value=1, max_value=MAX_NUMBER)
    simulated = forms.BooleanField(label="Simulated chats only", required=False)
    tool = forms.CharField(required=False, widget=forms.Select)
    file = forms.CharField(required=False, max_length=200, widget=forms.SearchInput({"placeholder": "part of a path"}))
    has_edit = forms.BooleanField(label="Has an edit", required=False)
    has_failure = forms.BooleanField(label="Has a failure", required=False)
    has_rejection = forms.BooleanField(label="Has a rejection", required=False)

    def __init__(self, data: QueryDict | dict[str, Any], project: Project, census: Census) -> None:
        super().__init__(data)
        names = {str(pk): name for pk, name in project.sources.values_list("pk", "name")}
        if not census.simulated_sources:
            del self.fields["simulated"]
        for field in ("source", "model", "language"):
            self._offer(field, census.tally(field), names if field == "source" else {})
        self._offer("programming_language", census.programming_languages, {}, "session")
        self._offer("tool", census.tools, {})
        for name in ("tool", "file", "has_edit", "has_failure", "has_rejection"):
            if not census.tools and not self.data.get(name):
                del self.fields[name]
        # An agent's name is among the tools already.
        offered = {name: Counter(values) for name, values in census.metadata.items() if name != "tool"}
        for name, _, value in (pair.partition("=") for pair in _pairs(data)):
            offered.setdefault(name, Counter()).setdefault(value, 0)
        for number, (name, values) in enumerate(offered.items()):
            choices = [("", "Any"), *((f"{name}={value}", f"{value} ({n:,})") for value, n in values.items())]
            widget = MetadataSelect(name, choices)
            self.fields[f"metadata_{number}"] = forms.CharField(label=name, required=False, widget=widget)

    def _offer(self, field: str, counts: Counter[str], names: dict[str, str], unit: str = "") -> None:
        counts = Counter({str(self.data.get(field, "")): 0, **counts})
        amounts = {value: counted(n, unit) if unit else f"{n:,}" for value, n in counts.most_common() if value}
        choices = [(value, f"{names.get(value, value)} ({amount})") for value, amount in amounts.items()]
        self.fields[field].widget = forms.Select(choices=[("", "Any"), *choices])

    def offer_codes(self, names: dict[str, str]) -> None:
        if names:
            widget = forms.Select(choices=[("", "Any"), *names.items()])
            self.fields["code"] = forms.CharField(required=False, widget=widget)

    def filters(self) -> Filters:
        if not self.is_valid():
            field, errors = next(iter(self.errors.items()))
            raise InputError(f"The filter “{self[field].label}” cannot be used. {errors[0]!s}")
        return Filters.of(self.cleaned_data | {"where": _pairs(self.data)})
