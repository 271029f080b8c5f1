from django.db import models

from ingest.models.sources import Source
from smellsort import chat
from workspace.models import Project


class Conversation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="conversations")
    source = models.ForeignKey(Source, models.CASCADE, related_name="conversations")
    key = models.TextField(help_text="The source's id for it.")
    original_key = models.TextField(null=True, blank=True, help_text="For `<id>~<text hash>`, the id.")  # noqa: DJ001
    model = models.TextField(blank=True)
    language = models.TextField(blank=True)
    system = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    opens_with_reply = models.BooleanField(default=False)
    turn_count = models.PositiveIntegerField()
    text_hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="conversation_key_once")]
        indexes = [
            models.Index(fields=["source", "model", "language", "turn_count"], name="conversation_facets"),
            models.Index(
                fields=["project", "original_key"],
                condition=models.Q(original_key__isnull=False),
                name="conversation_variants",
            ),
        ]

    def as_chat(self) -> chat.Conversation:
        """Prefetch `turns` when there are many conversations."""
        turns = tuple(turn.as_chat() for turn in self.turns.all())
        return chat.Conversation(
            self.key, turns, self.model, self.system, self.language, self.started_at, self.opens_with_reply
        )


class Turn(models.Model):
    """Never changed once stored, except that withdrawing its source erases its text."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns", db_index=False)
    number = models.PositiveIntegerField()
    prompt = models.TextField(blank=True)
    reply = models.TextField(blank=True)
    steps = models.JSONField(default=list, blank=True)
    added_by = models.ForeignKey(
        Source,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="added_turns",
        db_index=False,
        help_text="The later export that brought it, if it did not come with its conversation.",
    )

    class Meta:
        ordering = ["conversation_id", "number"]
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="turn_number_once")]
        indexes = [models.Index(fields=["added_by"], condition=models.Q(added_by__isnull=False), name="turn_added_by")]

    def as_chat(self) -> chat.Turn:
        return chat.Turn(self.number, self.prompt, self.reply, tuple(map(chat.Step.from_json, self.steps)))
