from django.db import models

from ingest.models import Sample, Session
from taxonomy.models import TaxonomyVersion
from workspace.models import Member, Project


class Round(models.Model):
    """Sessions, raters, and a taxonomy version. With no version it is open coding."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=100)
    version = models.ForeignKey(TaxonomyVersion, models.RESTRICT, null=True, blank=True, related_name="+")
    code_keys = models.JSONField(default=list, blank=True, help_text="The codes that it asks about.")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, blank=True, related_name="+")
    is_imported = models.BooleanField(default=False)
    is_calibration = models.BooleanField(default=False)
    shows_suggestions = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="round_name_once")]

    def __str__(self) -> str:
        return self.name


class RoundRater(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="raters")
    rater = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="Locks their work and ends their blindness.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "rater"], name="round_rater_once")]


class RoundSession(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    session = models.ForeignKey(Session, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField()
    raters_wanted = models.PositiveSmallIntegerField(default=2)
    excluded_reason = models.TextField(blank=True)
    locked_at = models.DateTimeField(null=True, blank=True, help_text="When adjudication opened it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "session"], name="round_session_once")]
