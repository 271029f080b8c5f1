from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from smellsort.errors import SmellsortError


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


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
