from typing import Any

from django import forms

from simulation.audits.actions import MOST_VERDICTS
from simulation.audits.queries import judged_runs
from simulation.models import Run, VerdictAnswer
from simulation.runs.settings import MOST_SEED
from workspace.models import Project
from workspace.projects.queries import people


class _RunsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, run: Run) -> str:
        return f"Run {run.pk}: {run.label}, on {run.task_file.name}"


class AuditForm(forms.Form):
    name = forms.CharField(max_length=100)
    size = forms.IntegerField(label="Verdicts", initial=50, min_value=1, max_value=MOST_VERDICTS)
    seed = forms.IntegerField(initial=1, min_value=0, max_value=MOST_SEED)

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        self.fields["runs"] = _RunsField(judged_runs(project), widget=forms.CheckboxSelectMultiple)
        self.fields["auditors"] = forms.ModelMultipleChoiceField(
            people(project), widget=forms.CheckboxSelectMultiple, help_text="Each checks every verdict, alone."
        )
        self.order_fields(["name", "runs", "auditors"])


class AnswerForm(forms.Form):
    """Nothing is ticked at first, so that an item which was overlooked is not taken for a no."""

    def __init__(self, checklist: list[str], earlier: VerdictAnswer | None, **options: Any) -> None:
        super().__init__(**options)
        questions = {f"item_{number}": text for number, text in enumerate(checklist, 1)}
        questions["is_acceptable"] = "All in all, could the user take this work as it is?"
        for name, text in questions.items():
            self.fields[name] = forms.ChoiceField(
                label=text, choices={"yes": "Yes", "no": "No"}, widget=forms.RadioSelect
            )
        if earlier:
            answers = ("yes" if each else "no" for each in [*earlier.met, earlier.is_acceptable])
            self.initial = dict(zip(questions, answers, strict=True))

    def answer(self) -> dict[str, Any]:
        *met, is_acceptable = (self.cleaned_data[name] == "yes" for name in self.fields)
        return {"met": met, "is_acceptable": is_acceptable}
