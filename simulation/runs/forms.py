from typing import Any

from django import forms

from simulation.runs.settings import MOST_REPAIRS, MOST_TRIES, MOST_TURNS
from simulation.tasks.queries import task_files
from simulation.tasks.reading import STARTER
from simulation.tasks.task import LEVELS
from simulation.tracks.attempt import MAX_TURNS
from smellsort.ince.options import PARTS
from smellsort.plurals import counted
from smellsort.ranges import SEED
from workspace.endpoints.forms import ModelField
from workspace.models import Project
from workspace.web.forms import FoldedForm

_TRACKS = {
    "feedback": "Feedback: a judge scores each reply, and a simulated user asks for what is lacking",
    "direct": "Direct Generation: the model gets a whole dialogue, and hidden tests check its code",
    "interactive": "Interactive Dialogue: the user starts vaguely, and the model must ask for the rest",
}
_ARMS = {"both": "Baseline and InCE, on the same tasks", "baseline": "Baseline only", "ince": "InCE only"}


class RunForm(FoldedForm):
    tasks = forms.ChoiceField()
    track = forms.ChoiceField(choices=_TRACKS, widget=forms.RadioSelect, initial="direct")
    model = ModelField(
        label="Models under test",
        help_text="Separate several with commas. Write model@endpoint for an endpoint other than the default.",
    )
    arm = forms.ChoiceField(label="Arms", choices=_ARMS, widget=forms.RadioSelect, initial="both")

    judge = ModelField(required=False, help_text="For the feedback track. By default the first model under test.")
    user = ModelField(label="Simulated user", required=False, help_text="By default the first model under test.")
    agent = ModelField(label="InCE's agents", required=False, help_text="By default the model that InCE wraps.")

    limit = forms.IntegerField(label="Only the first tasks", required=False, min_value=1, max_value=10**6)
    levels = forms.MultipleChoiceField(
        label="User levels",
        choices={level: level.capitalize() for level in LEVELS},
        widget=forms.CheckboxSelectMultiple,
        initial=list(LEVELS),
    )
    max_turns = forms.IntegerField(label="Most turns", initial=MAX_TURNS, min_value=1, max_value=MOST_TURNS)
    without = forms.MultipleChoiceField(
        label="Parts of InCE to switch off", choices=PARTS, widget=forms.CheckboxSelectMultiple, required=False
    )
    max_repairs = forms.IntegerField(label="Most repairs of a draft", initial=2, min_value=0, max_value=MOST_REPAIRS)
    temperature = forms.FloatField(initial=0, min_value=0, max_value=2, help_text="Of the models under test.")
    reply_tokens = forms.IntegerField(label="Most tokens in a reply", required=False, min_value=1, max_value=10**6)
    answer_tries = forms.IntegerField(label="Tries for a valid answer", initial=3, min_value=1, max_value=MOST_TRIES)
    seed = forms.IntegerField(initial=1, **SEED.bounds)

    folds = {
        "Judge, simulated user and agents": ["judge", "user", "agent"],
        "Settings and ablations": [
            "limit", "levels", "max_turns", "without", "max_repairs", "temperature", "reply_tokens", "answer_tries",
            "seed",
        ],
    }  # fmt: skip

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(**options)
        files: Any = task_files(project).filter(is_starter=False)
        own = [(str(file.pk), f"{file.name} ({counted(file.task_count, 'task')})") for file in files]
        self.fields["tasks"].choices = [(STARTER, "The starter set (model-written)"), *own]  # type: ignore[attr-defined]

    def clean_model(self) -> list[str]:
        return [name for name in self.cleaned_data["model"].split(",") if name.strip()]
