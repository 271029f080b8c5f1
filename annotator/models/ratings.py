from django.db import models

from annotator.models.rounds import RoundSession
from ingest.models import Turn
from workspace.models import Member


class Assignment(models.Model):
    """One rater's work on one session of a round."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"

    item = models.ForeignKey(RoundSession, models.RESTRICT, related_name="assignments")
    rater = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    seen_discussed = models.BooleanField(default=False, help_text="The rater had seen this session discussed.")
    submitted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "rater"], name="assignment_once")]


class Rating(models.Model):
    """A rater's submitted answer on one turn. With no marks it says "reviewed, no smell"."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="ratings")
    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    covered_keys = models.JSONField(default=list, blank=True, help_text="The codes that the rater judged.")
    in_doubt = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "turn"], name="rating_once")]


class Mark(models.Model):
    """A finding on a turn: a code, or with no code a note. Offsets count code points of the stored text."""

    class Side(models.TextChoices):
        PROMPT = "prompt"
        REPLY = "reply"

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="marks")
    code_key = models.CharField(max_length=100, blank=True)
    note = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    quote_side = models.CharField(max_length=10, choices=Side, blank=True)
    quote_start = models.PositiveIntegerField(null=True, blank=True)
    quote_end = models.PositiveIntegerField(null=True, blank=True)
    earlier_turn = models.ForeignKey(Turn, models.RESTRICT, null=True, blank=True, related_name="+")
