from django.db import models
from django.utils.text import Truncator

from detectors.models.choices import DetectorChoice
from ingest.models import Sample, Session, Source, StepEvidence, Turn
from workspace.models import Member, Project


class Run(DetectorChoice):
    """A detector over the project's coding sessions, or over those of one sample or source."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="detector_runs")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, blank=True, related_name="+")
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="+")
    looking_for = models.TextField(blank=True, help_text="A behaviour to find, in place of a taxonomy's codes.")
    asked_by = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        if self.looking_for:
            return f"Look for “{Truncator(self.looking_for).chars(60)}”"
        return f"{self.detector_name} on {self.scope}"

    @property
    def scope(self) -> str:
        if self.sample:
            return f"the sample “{self.sample.name}”"
        return f"the source “{self.source.name}”" if self.source else "all coding sessions"


class JudgedSession(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="sessions", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    unjudged = models.JSONField(default=dict, blank=True, help_text="By turn, the run's codes that went unscored.")
    dropped = models.PositiveIntegerField(default=0, help_text="Findings whose evidence did not hold.")
    shortened = models.PositiveIntegerField(default=0, help_text="Turns judged without all that came before.")
    failed = models.PositiveIntegerField(default=0, help_text="Turns that a failed call left unscored.")
    failure = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "session"], name="session_judged_once")]


class StoredFinding(StepEvidence):
    run = models.ForeignKey(Run, models.CASCADE, related_name="findings", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    code = models.CharField(max_length=100)
    score = models.FloatField()
    is_doubt = models.BooleanField(default=False, help_text="Too weak to count, but a lead for a targeted sample.")
    earlier_turn = models.PositiveIntegerField(null=True, blank=True)
    quote = models.TextField(blank=True)
    side = models.CharField(max_length=10)
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "code", "session", "turn"], name="finding_once")]
