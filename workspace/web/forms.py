from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from smellsort.errors import SmellsortError


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


class FoldedForm(forms.Form):
    """Shows its rarer fields in folds. A fold is open where it holds an error or something that was changed."""

    folds: ClassVar[Mapping[str, Sequence[str]]] = {}

    def get_context(self) -> dict[str, Any]:
        marked = {*self.errors, *self.changed_data} if self.is_bound else set()
        folded = {name for names in self.folds.values() for name in names}
        context = super().get_context()
        return context | {
            "fields": [(field, errors) for field, errors in context["fields"] if field.name not in folded],
            "folds": [
                (title, [field for field in self if field.name in names], not marked.isdisjoint(names))
                for title, names in self.folds.items()
            ],
        }


def posted(request: HttpRequest) -> dict[str, Any]:
    """The arguments that bind a form on POST and leave it blank otherwise."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


@contextmanager
def errors_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Puts an action's refusal on the form, so that the page comes back with what was typed."""
    try:
        yield
    except SmellsortError as error:
        form.add_error(None, str(error))


def posted_count(request: HttpRequest, name: str) -> int:
    """A number that a button sends back to show what its page said. It is 0 if it is missing or no number."""
    try:
        return int(request.POST.get(name, ""))
    except ValueError:
        return 0
