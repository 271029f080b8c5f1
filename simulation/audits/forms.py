from typing import Any

from django import forms

from ingest.audits.forms import AuditForm
from simulation.audits.queries import judged_runs
from simulation.models import Run, VerdictAnswer
from workspace.models import Project


class _RunsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, run: Run) -> str:
        return f"Run {run.pk}: {run.label}, on {run.task_file.name}"


class JudgeAuditForm(AuditForm):
    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(project, **options)
        self.fields["runs"] = _RunsField(judged_runs(project), widget=forms.CheckboxSelectMultiple)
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
