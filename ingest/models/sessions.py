from django.db import models

from ingest.models.conversations import Conversation, Turn
from smellsort import chat
from workspace.models import Project


class Session(models.Model):
    """A fixed set of one conversation's turns.

    Its turns never change. A new split makes other rows current and keeps those that anything points at, so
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
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="session_key_once")]

    def turns(self) -> models.QuerySet[Turn]:
        return Turn.objects.filter(conversation_id=self.conversation_id, number__in=self.turn_numbers)

    def as_chat(self) -> chat.Session:
        """Prefetch `conversation__turns` when there are many sessions."""
        return self.conversation.as_chat().session(self.turn_numbers)
