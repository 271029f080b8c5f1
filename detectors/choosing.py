"""The form fields and the serializer fields by which a run or an evaluation names its detector."""

from typing import Any

from django import forms
from rest_framework import serializers

from corpus.releases.queries import visible_releases
from detectors.training.forms import LIVE_HELP
from detectors.training.queries import tuning_versions, usable_models
from smellsort.detection import detector_names
from workspace.endpoints.api import CapSerializer
from workspace.endpoints.forms import ModelField
from workspace.models import Member
from workspace.web.ids import chosen, id_field

_TRAINED = "learned:"
_TUNED_HELP = "It brings its own model, settings, rules, examples and thresholds."


def checks_field() -> forms.Field:
    help_text = "It costs a call for each turn that has a finding. A finding that fails the check becomes a doubt."
    return forms.BooleanField(label="Check each finding in a second call", required=False, help_text=help_text)


def detector_fields(member: Member, *, with_model: bool) -> dict[str, forms.Field]:
    live = forms.BooleanField(label="Live: judge each turn without the later ones", required=False, help_text=LIVE_HELP)
    if with_model:
        fields = {"model": ModelField(label="Judge"), "live": live, "checks": checks_field()}
        if tuned := tuning_versions(member).exclude(finished_at=None).defer("answers", "codebook"):
            fields["model"].required = False
            fields["tuned"] = forms.ModelChoiceField(
                tuned, label="Or a tuned judge", required=False, empty_label="None", help_text=_TUNED_HELP
            )
        return fields
    choices = [(name, name) for name in detector_names() if name not in ("learned", "llm")]
    choices += [(f"{_TRAINED}{each.pk}", f"learned: {each.name}") for each in usable_models(member)]
    return {"detector": forms.ChoiceField(choices=choices), "live": live}


def from_form(member: Member, data: dict[str, Any]) -> dict[str, Any]:
    """A form's cleaned data as the fields of a model."""
    detector = data.get("detector", "llm")
    if detector.startswith(_TRAINED):
        return data | {"detector": "learned", "trained_model": usable_models(member).get(pk=detector[len(_TRAINED) :])}
    return data | {"detector": detector}


class DetectorChoiceSerializer(CapSerializer):
    detector = serializers.CharField(max_length=100, default="rules")
    live = serializers.BooleanField(default=False, help_text=LIVE_HELP)
    trained_model = id_field(required=False, help_text="For `learned`.")
    model = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="For `llm`; owners only.")
    examples_from = id_field(required=False, help_text="For `llm`: the release whose training split gives examples.")
    checks = serializers.BooleanField(default=False, help_text="For `llm`: check each finding in a second call.")
    tuned = id_field(required=False, help_text=f"For `llm`: the id of a tuning version. {_TUNED_HELP}")


def from_request(member: Member, data: dict[str, Any]) -> dict[str, Any]:
    return {name: data[name] for name in ("detector", "live", "model", "checks")} | {
        "tuned": chosen(tuning_versions(member), data.get("tuned"), "tuning version"),
        "trained_model": chosen(usable_models(member), data.get("trained_model"), "trained model"),
        "examples_from": chosen(visible_releases(member), data.get("examples_from"), "release"),
    }
