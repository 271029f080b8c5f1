from collections.abc import Collection, Iterable

from django.db import models

from ingest.models.sources import Source
from smellsort import chat
from workspace.models import Project


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def latest_readings(self) -> "ConversationQuerySet":
        """Each chat once. Lists, counts and look-ups by id start from here."""
        return self.filter(replaced_by=None)

    def named(self, key: str) -> "Conversation | None":
        return self.latest_readings().filter(key=key).first()

    def with_ids(self, ids: Collection[str]) -> "dict[str, list[Conversation]]":
        """By id, the chats that have it or that came with it and were renamed."""
        found: dict[str, list[Conversation]] = {}
        for name in ("key", "original_key"):
            for row in self.latest_readings().filter(**{f"{name}__in": ids}).order_by("pk"):
                found.setdefault(getattr(row, name), []).append(row)
        return found

    def brought_by(self, source_id: int) -> "ConversationQuerySet":
        """Those that the source brought, whether first or again."""
        again = Arrival.objects.filter(source=source_id)
        if not again.exists():
            return self.filter(source=source_id)
        return self.filter(models.Q(source=source_id) | models.Q(pk__in=again.values("conversation")))


class Conversation(models.Model):
    """One reading of a chat. `source` is the first of the sources that brought it; the others have an `Arrival`."""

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
    opening_hash = models.CharField(max_length=16, blank=True, default="", help_text="Empty if release 1 stored it.")
    metadata = models.JSONField(default=dict, blank=True)
    source_turns = models.JSONField(default=dict, blank=True, help_text="By a table's own order numbers, the turns.")
    replaced_by = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="earlier_readings",
        db_index=False,
        help_text="The latest reading of the same chat. This one is kept while work rests on it.",
    )

    objects = ConversationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "key"], condition=models.Q(replaced_by=None), name="conversation_key_once"
            )
        ]
        indexes = [
            models.Index(
                fields=["replaced_by"], condition=models.Q(replaced_by__isnull=False), name="conversation_replaced"
            ),
            models.Index(fields=["source", "model", "language", "turn_count"], name="conversation_facets"),
            models.Index(
                fields=["project", "original_key"],
                condition=models.Q(original_key__isnull=False),
                name="conversation_variants",
            ),
        ]

    def as_chat(self, turns: Iterable[chat.Turn] | None = None) -> chat.Conversation:
        """Give or prefetch `turns` when there are many conversations."""
        turns = tuple((turn.as_chat() for turn in self.turns.all()) if turns is None else turns)
        head = (self.model, self.system, self.language, self.started_at, self.opens_with_reply, self.metadata)
        return chat.Conversation(self.key, turns, *head)


class Arrival(models.Model):
    """A source brought this many turns of a chat. A chat that only one source has brought needs no row."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="arrivals", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="arrivals")
    turn_count = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "source"], name="arrival_once")]


class StepFact(models.Model):
    """Something that the filters ask of a conversation's steps. It is filled and dropped with the search index."""

    class Kind(models.TextChoices):
        TOOL = "tool"
        FILE = "file"
        HAS = "has"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="step_facts")
    kind = models.CharField(max_length=4, choices=Kind)
    value = models.CharField(max_length=500)

    class Meta:
        indexes = [models.Index(fields=["project", "kind", "value", "conversation"], name="step_fact_values")]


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
        help_text="The later export that brought it, if its conversation's first source did not.",
    )

    class Meta:
        ordering = ["conversation_id", "number"]
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="turn_number_once")]
        indexes = [models.Index(fields=["added_by"], condition=models.Q(added_by__isnull=False), name="turn_added_by")]

    def as_chat(self) -> chat.Turn:
        return chat.Turn(self.number, self.prompt, self.reply, tuple(map(chat.Step.from_json, self.steps)))
