from django.db import models

from ingest.models import Turn
from workspace.models import Project


class Deck(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="decks")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="deck_name_once")]

    def __str__(self) -> str:
        return self.name


class Card(models.Model):
    """It holds its own text and has no author, so sorting it tells nobody who wrote the note."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="cards")
    note = models.TextField()
    quote = models.TextField(blank=True)
    turn = models.ForeignKey(Turn, models.RESTRICT, null=True, blank=True, related_name="+")
