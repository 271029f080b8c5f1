from django.db import models

from ingest.models.sessions import Session
from workspace.models import Project


class Sample(models.Model):
    """A frozen, seeded draw of sessions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="samples")
    name = models.CharField(max_length=100)
    seed = models.BigIntegerField()
    frame_size = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    is_random = models.BooleanField(default=True, help_text="Only a random sample may estimate prevalence.")
    filters = models.JSONField(default=dict, blank=True, help_text="What narrowed the coding sessions to the frame.")
    frame = models.TextField(blank=True, help_text="The frame in words.")
    formula = models.TextField(blank=True, help_text="The calculation of its size; empty if someone chose the size.")
    stratify_by = models.CharField(max_length=120, blank=True)
    strata = models.JSONField(default=list, blank=True, help_text="The name, frame and size of each stratum.")
    reserves = models.JSONField(default=list, blank=True, help_text="The session id and stratum of the next draws.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="sample_name_once")]

    def __str__(self) -> str:
        return self.name


class SampledSession(models.Model):
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="draws")
    session = models.ForeignKey(Session, models.RESTRICT, related_name="draws")
    position = models.PositiveIntegerField()
    stratum = models.TextField(blank=True)
    inclusion_probability = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["sample_id", "position"]
        constraints = [models.UniqueConstraint(fields=["sample", "session"], name="session_drawn_once")]
