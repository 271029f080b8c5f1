from typing import Any

from django import forms

from detectors.choosing import detector_fields, from_form
from detectors.evaluations.actions import MAX_FOLDS
from detectors.models import Evaluation
from detectors.training.forms import release_field
from workspace.models import Member


def _split_field() -> forms.Field:
    return forms.ChoiceField(
        label="Score on",
        choices=Evaluation.Split.choices,
        help_text="The whole release has more of the rare smells, but only suits a detector not trained on it.",
    )


class EvaluationForm(forms.Form):
    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(**options)
        self.member = member
        self.fields = {"release": release_field(member), **self.own_fields()}

    def own_fields(self) -> dict[str, forms.Field]:
        return {"split": _split_field(), **detector_fields(self.member, with_model=False)}

    def evaluation(self) -> Evaluation:
        return Evaluation(project=self.member.project, **from_form(self.member, self.cleaned_data))


class JudgeEvaluationForm(EvaluationForm):
    def own_fields(self) -> dict[str, forms.Field]:
        examples = forms.BooleanField(
            label="Show the judge examples from the training split", required=False, initial=True
        )
        return {"split": _split_field(), **detector_fields(self.member, with_model=True), "examples": examples}

    def evaluation(self) -> Evaluation:
        data = dict(self.cleaned_data)
        examples_from = data["release"] if data.pop("examples") else None
        return Evaluation(project=self.member.project, detector="llm", examples_from=examples_from, **data)


class CrossValidationForm(EvaluationForm):
    def own_fields(self) -> dict[str, forms.Field]:
        folds = forms.IntegerField(min_value=2, max_value=MAX_FOLDS, initial=5)
        return {"folds": folds, "live": detector_fields(self.member, with_model=True)["live"]}

    def evaluation(self) -> Evaluation:
        return Evaluation(project=self.member.project, detector="learned", **self.cleaned_data)


class PredictionsForm(EvaluationForm):
    def own_fields(self) -> dict[str, forms.Field]:
        file = forms.FileField(
            label="Predictions",
            help_text="JSON Lines, CSV or XLSX with conversation_id, turn and smell. A file of findings alone "
            "counts as having judged every turn, for the smells that it names. One with __none__ rows judged the turns "
            "that it lists.",
        )
        was_trained = forms.BooleanField(label="Its detector was trained on this release", required=False)
        threshold = forms.FloatField(required=False, help_text="The least score of a finding. 0.5 by default.")
        return {"split": _split_field(), "file": file, "threshold": threshold, "was_trained": was_trained}

    def evaluation(self) -> Evaluation:
        return Evaluation(project=self.member.project, **{key: self.cleaned_data[key] for key in ("release", "split")})
