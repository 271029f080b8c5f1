from django.db import models

from annotator.models.ratings import Mark
from ingest.models import Turn
from taxonomy.models import Card
from workspace.models import Member


class TurnNote(models.Model):
    """What an expert noticed while reading a conversation, outside any round. It counts in no figure."""

    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    quote = models.TextField(blank=True)
    quote_side = models.CharField(max_length=10, choices=Mark.Side, blank=True)
    quote_start = models.PositiveIntegerField(null=True, blank=True)
    quote_end = models.PositiveIntegerField(null=True, blank=True)
    step = models.PositiveIntegerField(null=True, blank=True)
    card = models.ForeignKey(Card, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
