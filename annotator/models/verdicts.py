from django.db import models

from annotator.models.rounds import RoundSession
from ingest.models import Turn
from workspace.models import Member


class Verdict(models.Model):
    """An expert's decision on a turn. It leaves the marks as they are, and is itself kept when it is replaced."""

    item = models.ForeignKey(RoundSession, models.RESTRICT, related_name="verdicts")
    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    expert = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    by_majority = models.BooleanField(default=False, help_text="The expert chose to let the raters' votes decide.")
    code_keys = models.JSONField(default=list, blank=True, help_text="The codes that are present.")
    covered_keys = models.JSONField(default=list, blank=True, help_text="The codes that it decides.")
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True, help_text="When it was taken back or replaced.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "turn"], condition=models.Q(withdrawn_at=None), name="verdict_once")
        ]


class TurnComment(models.Model):
    """A remark in the experts' discussion of a turn."""

    item = models.ForeignKey(RoundSession, models.RESTRICT, related_name="comments")
    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    awaits_verdict = models.BooleanField(default=False, help_text="It sent the turn back, and no verdict has followed.")
