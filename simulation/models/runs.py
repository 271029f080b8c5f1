from django.db import models

from ingest.models import Session, Source
from simulation.models.tasks import StoredTask, TaskFile
from workspace.models import Job, Project


class Run(models.Model):
    """One model, in one arm, through one set of tasks. Deleting the source of its transcripts deletes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="simulation_runs")
    task_file = models.ForeignKey(TaskFile, models.RESTRICT, related_name="runs")
    source = models.OneToOneField(Source, models.CASCADE, related_name="simulation_run")
    jobs = models.ManyToManyField(Job, related_name="+")
    track = models.CharField(max_length=20)
    model = models.TextField()
    ince = models.BooleanField()
    settings = models.JSONField()
    provenance = models.JSONField(help_text="Its endpoints, prompts, sandbox and Smellsort's version.")
    token = models.CharField(max_length=16, help_text="Random. It keeps this run's replies and ids apart from others'.")
    command_digest = models.CharField(max_length=64, blank=True, help_text="By this a repeated command finds it.")
    planned = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def label(self) -> str:
        if not self.ince:
            return self.model
        left_out = self.settings["without"]
        return f"{self.model} + InCE" + (f" without {', '.join(left_out)}" if left_out else "")


class Outcome(models.Model):
    """How a run went on one task at one user level. Its text is in `session`."""

    class State(models.TextChoices):
        SOLVED = "solved"
        FAILED = "failed"
        UNSCORED = "unscored"

    run = models.ForeignKey(Run, models.CASCADE, related_name="outcomes")
    task = models.ForeignKey(StoredTask, models.RESTRICT, related_name="+")
    level = models.CharField(max_length=20, blank=True)
    session = models.ForeignKey(Session, models.CASCADE, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    note = models.TextField(blank=True)
    tries = models.PositiveIntegerField(default=1, help_text="An unscored task can be tried again.")
    given_turns = models.PositiveIntegerField(help_text="The task's own turns, which the model did not write.")
    turns = models.PositiveIntegerField()
    tokens = models.JSONField(help_text="By role.")
    tests = models.JSONField(default=list, blank=True)
    experience = models.JSONField(default=dict, blank=True)
    smells = models.JSONField(default=dict, blank=True, help_text="By code: turns found, and turns judged, by `rules`.")
    counts = models.JSONField(default=dict, blank=True, help_text="Replies cut off, and what InCE did.")
    steps = models.JSONField(default=list, blank=True, help_text="The verdict, pool and repairs of each turn.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "task", "level"], name="outcome_once")]

    @property
    def is_solved(self) -> bool:
        return self.state == self.State.SOLVED

    @property
    def tests_passed(self) -> int:
        return sum(case["passed"] for case in self.tests)

    @property
    def test_share(self) -> float:
        """A model that refused has passed no test."""
        return self.tests_passed / len(self.tests) if self.tests else 0.0

    @property
    def spent(self) -> int:
        """The tokens that a real user would pay for, so without the judge's and the simulated user's."""
        return self.tokens.get("model", 0) + self.tokens.get("agent", 0)
