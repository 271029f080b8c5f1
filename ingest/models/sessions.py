from django.db import models

from ingest.models.conversations import Conversation, Turn
from smellsort import chat
from workspace.models import Member, Project


class Session(models.Model):
    """A fixed set of one conversation's turns.

    Its turns never change. A new split makes other rows current and keeps the old ones, so
    samples, rounds and releases stay whole.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="sessions")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="sessions")
    key = models.TextField(help_text="Derived from the conversation's id and the turn numbers.")
    turn_numbers = models.JSONField()
    turn_count = models.PositiveIntegerField()
    programming_languages = models.JSONField(default=list, blank=True, help_text="The most used comes first.")
    is_current = models.BooleanField(default=False, help_text="It is a coding session of the present split.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key", "conversation"], name="session_key_once")]
        # They hold every column that the census reads, so that it never visits the table.
        indexes = [
            models.Index(fields=["project", *columns, "is_current"], condition=models.Q(is_current=True), name=name)
            for name, columns in [
                ("session_facets", ["programming_languages", "turn_count", "conversation"]),
                ("session_conversations", ["conversation"]),
            ]
        ]

    @property
    def turn_ranges(self) -> str:
        return chat.turn_ranges(self.turn_numbers)

    def turns(self) -> models.QuerySet[Turn]:
        return Turn.objects.filter(conversation_id=self.conversation_id, number__in=self.turn_numbers)

    def as_chat(self) -> chat.Session:
        """Prefetch `conversation__turns` when there are many sessions."""
        return self.conversation.as_chat().session(self.turn_numbers)


class Split(models.Model):
    """How a conversation's current sessions came about. A conversation without one has not been split."""

    class Method(models.TextChoices):
        LOCAL = "local", "the local method"
        LLM = "llm", "a model"
        WHOLE = "whole", "keeping it whole"
        PERSON = "person", "a person"
        SIMULATED = "simulated", "the simulation"

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True, related_name="split")
    project = models.ForeignKey(Project, models.CASCADE, related_name="splits", db_index=False)
    method = models.CharField(max_length=10, choices=Method)
    model = models.TextField(blank=True, help_text="The model that made it, if one did.")
    reviewer = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    needs_review = models.BooleanField(help_text="Nobody has confirmed all of it.")
    confidence = models.FloatField()
    turn_count = models.PositiveIntegerField(help_text="Fewer than the conversation's once that is extended.")
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        indexes = [models.Index(fields=["project", "needs_review", "confidence", "conversation"], name="split_queue")]
