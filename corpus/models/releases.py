import json
from functools import cached_property
from typing import Any

from django.db import models

from annotator.models import Round
from ingest.models import Conversation
from taxonomy.models import TaxonomyVersion
from workspace.models import Job, Project


class Edition(models.TextChoices):
    INTERNAL = "internal"
    PUBLIC = "public"


class Release(models.Model):
    """It never changes once it is frozen, except that withdrawing a source erases that source's text.

    Its JSON is kept as text, because PostgreSQL would reorder a JSON field and so change the files' bytes.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, help_text="Of its labels, splits, codebook and options.")
    version = models.ForeignKey(TaxonomyVersion, models.RESTRICT, related_name="+")
    rounds = models.ManyToManyField(Round, related_name="+")
    manifest_json = models.TextField()
    source_ids = models.JSONField(help_text="Of the manifest's sources, in their order.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    frozen_at = models.DateTimeField(null=True, blank=True, help_text="Empty while its job is storing it.")
    withdrawn_at = models.DateTimeField(null=True, blank=True, help_text="When a source's text was last erased.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"], condition=models.Q(frozen_at__isnull=False), name="release_name_once"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return json.loads(self.manifest_json)


class ReleasedConversation(models.Model):
    """A conversation's labels as they were frozen. Its text stays in its turns, which never change."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="conversations")
    conversation = models.ForeignKey(Conversation, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField()
    split = models.CharField(max_length=10, blank=True, help_text="Empty if it duplicates chats on two sides.")
    fingerprints = models.JSONField(help_text="They keep its duplicates on its side in later releases.")
    record_json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "position"], name="released_position_once")]


class ReleaseArchive(models.Model):
    """An edition's files as one zip, ready to download. It can be written again at any time."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="archives")
    edition = models.CharField(max_length=10, choices=Edition)
    file = models.FileField(upload_to="releases")
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["edition"]
        constraints = [models.UniqueConstraint(fields=["release", "edition"], name="archive_edition_once")]
