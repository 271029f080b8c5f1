from django.db import models

from taxonomy.models.decks import Card, Iteration
from taxonomy.models.sorts import Board
from workspace.models import Member


class Reconciliation(models.Model):
    """The experts' shared draft of an iteration's piles. It is locked while a taxonomy that was made of it exists."""

    iteration = models.ForeignKey(Iteration, models.CASCADE, related_name="reconciliations")
    board = models.OneToOneField(Board, models.CASCADE, related_name="reconciliation")
    clusters = models.PositiveIntegerField(help_text="The cut that it started from.")
    started_by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    version = models.ForeignKey("TaxonomyVersion", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class DraftComment(models.Model):
    reconciliation = models.ForeignKey(Reconciliation, models.CASCADE, related_name="comments")
    card = models.ForeignKey(Card, models.CASCADE, null=True, blank=True, related_name="+")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
