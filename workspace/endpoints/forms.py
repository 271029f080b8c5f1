from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django import forms
from django.http import HttpRequest

from smellsort.errors import SmellsortError
from smellsort.llm.endpoints import DEFAULT, NO_ENDPOINT
from workspace.endpoints.plans import MOST, Cap, Plan, configured_endpoints

MODEL_HELP = "A model's name, or model@endpoint for an endpoint other than the default."


class ModelField(forms.CharField):
    """It suggests the models that the operator lists, where the form includes the consent component."""

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"list": "known-models", "autocomplete": "off", "spellcheck": "false"})
        options.setdefault("help_text", MODEL_HELP)
        super().__init__(max_length=200, widget=widget, **options)


class CapForm(forms.Form):
    max_calls = forms.IntegerField(label="Cap on calls", required=False, min_value=1, max_value=MOST)
    max_tokens = forms.IntegerField(label="Cap on tokens", required=False, min_value=1, max_value=MOST)

    @property
    def cap(self) -> Cap:
        return Cap(**self.cleaned_data)


class Consent:
    """The two steps of a form that starts a model job. The first post shows the plan, and the second accepts it.

    Give it to the template as `consent`, and end the form with `workspace/endpoints/consent.html`.
    """

    def __init__(self, request: HttpRequest) -> None:
        self.plan: Plan | None = None
        self.form = CapForm(request.POST, prefix="cap")
        self._accepted = request.POST.get("accept")
        try:
            self._endpoints = configured_endpoints()
            self.problem = "" if self._endpoints else NO_ENDPOINT
        except SmellsortError as error:
            self._endpoints, self.problem = {}, str(error)

    def covers(self, plan: Plan) -> bool:
        """Whether this very plan was shown and accepted. If the form has changed since, the new plan is shown."""
        self.plan = plan
        return self._accepted == plan.fingerprint and self.form.is_valid()

    @property
    def cap(self) -> Cap:
        return self.form.cap

    @property
    def is_outdated(self) -> bool:
        return bool(self.plan and self._accepted and self._accepted != self.plan.fingerprint)

    @property
    def known_models(self) -> list[str]:
        return [
            model if name == DEFAULT and "@" not in model else f"{model}@{name}"
            for name, endpoint in self._endpoints.items()
            for model in endpoint.models
        ]


def add_cap_options(parser: ArgumentParser) -> None:
    parser.add_argument("--max-calls", type=count, metavar="N", help="stop after this many model calls")
    parser.add_argument("--max-tokens", type=count, metavar="N", help="stop after this many tokens in all")


def cap_from(values: dict[str, Any]) -> Cap:
    """From a command's options, or from what `CapSerializer` parsed."""
    return Cap(values.get("max_calls"), values.get("max_tokens"))


def count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST):
        raise ArgumentTypeError("must be a whole number, at least 1")
    return int(text)
