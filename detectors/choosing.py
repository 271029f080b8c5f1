"""The form fields and the serializer fields by which a run or an evaluation names its detector."""

from typing import Any

from django import forms
from rest_framework import serializers

from corpus.releases.queries import visible_releases
from detectors.training.queries import usable_models
from smellsort.detection import detector_names
from smellsort.errors import InputError
from workspace.endpoints.api import CapSerializer
from workspace.endpoints.forms import ModelField
from workspace.models import Member

LIVE_HELP = "The user's next message is evidence too, but a detector that works during a chat never has it."
_TRAINED = "learned:"


def detector_fields(member: Member, *, with_model: bool) -> dict[str, forms.Field]:
    live = forms.BooleanField(label="Live: judge each turn without the later ones", required=False, help_text=LIVE_HELP)
    if with_model:
        return {"model": ModelField(label="Judge"), "live": live}
    choices = [(name, name) for name in detector_names() if name not in ("learned", "llm")]
    choices += [(f"{_TRAINED}{each.pk}", f"learned: {each.name}") for each in usable_models(member)]
    return {"detector": forms.ChoiceField(choices=choices), "live": live}


def from_form(member: Member, data: dict[str, Any]) -> dict[str, Any]:
    """A form's cleaned data as the fields of a model."""
    detector = data.get("detector", "llm")
    if detector.startswith(_TRAINED):
        return data | {"detector": "learned", "trained_model": usable_models(member).get(pk=detector[len(_TRAINED) :])}
    return data | {"detector": detector}


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**53, **options)


def chosen(rows: Any, pk: int | None, what: str) -> Any:
    """The row that a request names by its id, if it names one."""
    row = rows.filter(pk=pk).first() if pk else None
    if pk and row is None:
        raise InputError(f"This project has no {what} with the id {pk} that is open to you.")
    return row


class DetectorChoiceSerializer(CapSerializer):
    detector = serializers.CharField(max_length=100, default="rules")
    live = serializers.BooleanField(default=False, help_text=LIVE_HELP)
    trained_model = id_field(required=False, help_text="For `learned`.")
    model = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="For `llm`; owners only.")
    examples_from = id_field(required=False, help_text="For `llm`: the release whose training split gives examples.")


def from_request(member: Member, data: dict[str, Any]) -> dict[str, Any]:
    return {name: data[name] for name in ("detector", "live", "model")} | {
        "trained_model": chosen(usable_models(member), data.get("trained_model"), "trained model"),
        "examples_from": chosen(visible_releases(member), data.get("examples_from"), "release"),
    }
