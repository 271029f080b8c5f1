import uuid

from django.db import models

from taxonomy.models.decks import Iteration
from workspace.models import Member


class Board(models.Model):
    """Piles and the places of cards: a person's sort, or the experts' draft."""

    iteration = models.ForeignKey(Iteration, models.CASCADE, related_name="boards")
    key = models.UUIDField(default=uuid.uuid4, help_text="Names its queue in the browser, and seeds its card order.")
    layout = models.JSONField()
    revision = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(auto_now=True)


class Operation(models.Model):
    """One change to a board, never altered. Its key makes a second delivery harmless."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="operations")
    key = models.CharField(max_length=64)
    revision = models.PositiveIntegerField(help_text="The board's, once this was applied.")
    actor = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    steps = models.JSONField()
    touched = models.JSONField(help_text="The cards, and the parts of piles, that it changed.")
    summary = models.TextField()
    why = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["board_id", "revision"]
        constraints = [
            models.UniqueConstraint(fields=["board", "key"], name="operation_applied_once"),
            models.UniqueConstraint(fields=["board", "revision"], name="board_revision_once"),
        ]


class Sort(models.Model):
    class State(models.TextChoices):
        SORTING = "sorting"
        SUBMITTED = "submitted"
        # An expert who chose to see the others' sorts, and so can no longer make an independent one.
        DECLINED = "declined"

    iteration = models.ForeignKey(Iteration, models.CASCADE, related_name="sorts")
    sorter = models.ForeignKey(Member, models.RESTRICT, related_name="sorts")
    board = models.OneToOneField(Board, models.CASCADE, related_name="sort")
    state = models.CharField(max_length=10, choices=State, default=State.SORTING)
    is_imported = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["iteration", "sorter"], name="one_sort_each")]
