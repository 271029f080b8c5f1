from django.db import models

from corpus.models import Release
from taxonomy.models import TaxonomyVersion
from workspace.models import Job, Project


class TrainedModel(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    name = models.CharField(max_length=100)
    release = models.ForeignKey(Release, models.RESTRICT, related_name="+")
    live = models.BooleanField(default=False, help_text="It never looks at later turns.")
    seed = models.BigIntegerField(default=1)
    job = models.ForeignKey(Job, models.RESTRICT, null=True, blank=True, related_name="+")
    content = models.TextField(blank=True, help_text="The saved model, which holds no chat text.")
    codes = models.JSONField(default=list, blank=True, help_text="What was learned of each code; empty until then.")
    created_at = models.DateTimeField(auto_now_add=True)
    trained_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="trained_model_name_once")]

    def __str__(self) -> str:
        return self.name


class DetectorChoice(models.Model):
    """A detector with all that it takes to make it again, and what it said of itself when it ran."""

    detector = models.CharField(max_length=100, default="rules")
    live = models.BooleanField(default=False, help_text="Judge each turn without the later ones.")
    trained_model = models.ForeignKey(TrainedModel, models.RESTRICT, null=True, blank=True, related_name="+")
    model = models.CharField(max_length=200, blank=True, help_text="The judge, as model or model@endpoint.")
    version = models.ForeignKey(TaxonomyVersion, models.RESTRICT, null=True, blank=True, related_name="+")
    examples_from = models.ForeignKey(Release, models.RESTRICT, null=True, blank=True, related_name="+")
    checks = models.BooleanField(default=False, help_text="A second call checks each of the judge's findings.")
    tuned = models.ForeignKey(
        "detectors.Evaluation",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The tuning version whose rules, examples and thresholds the judge has.",
    )
    profile = models.JSONField(default=dict, blank=True)
    job = models.ForeignKey(Job, models.RESTRICT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def calls_a_model(self) -> bool:
        return self.detector == "llm"

    @property
    def detector_name(self) -> str:
        tuned = f"tuning version {self.tuned.tuning_number}" if self.tuned else ""
        details = [self.model, str(self.trained_model or ""), tuned, "live" * self.live, "checked" * self.checks]
        detail = ", ".join(filter(None, details))
        return f"{self.detector} ({detail})" if detail else self.detector
