from django.db import models

from workspace.models import Project


class Source(models.Model):
    """One import: where conversations came from, and on what terms their text may be passed on."""

    class Sharing(models.TextChoices):
        INTERNAL = "internal", "Internal: its text stays out of public editions"
        PUBLIC = "public", "Public: its text may be passed on"
        FORBIDDEN = "forbidden", "Its licence forbids passing the text on"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.TextField()
    format = models.CharField(max_length=40, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.INTERNAL)
    is_simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
