from django.db import models

from ingest.models import Source


class RecordedPool(models.Model):
    """What InCE held and did on one turn of a chat that went through the proxy."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    conversation_key = models.TextField(help_text="By key, since a chat that grows replaces its own row.")
    turn = models.PositiveIntegerField()
    notes = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "conversation_key", "turn"], name="pool_recorded_once")
        ]
