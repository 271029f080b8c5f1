from django.db import models

from workspace.models import Project


class TaxonomyVersion(models.Model):
    """A draft until it is published, and frozen from then on."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="taxonomy_versions")
    name = models.CharField(max_length=100)
    number = models.PositiveIntegerField(null=True, blank=True, help_text="Given when it is published.")
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="taxonomy_number_once")]

    def __str__(self) -> str:
        return f"{self.name} v{self.number}" if self.number else f"{self.name} (draft)"


class Code(models.Model):
    """A node of one version's tree. Labels store its key, which survives renaming and moving."""

    class Target(models.TextChoices):
        PROMPT = "prompt"
        REPLY = "reply"
        EITHER = "either"

    version = models.ForeignKey(TaxonomyVersion, models.CASCADE, related_name="codes")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    position = models.PositiveIntegerField(default=0)
    key = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    definition = models.TextField(blank=True)
    use_when = models.TextField(blank=True)
    avoid_when = models.TextField(blank=True)
    applies_to = models.CharField(max_length=10, choices=Target, default=Target.EITHER)
    needs_earlier_turn = models.BooleanField(default=False)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="code_key_once")]
