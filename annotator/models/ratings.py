from typing import Any

from django.db import models

from annotator.models.rounds import RoundSession
from ingest.models import StepEvidence, Turn
from workspace.models import Member

# An answer as it is stored: a dict for each turn that has anything on it, with the fields of `TurnAnswer`.
StoredAnswer = list[dict[str, Any]]


class Assignment(models.Model):
    """One rater's work on one session of a round."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        RELEASED = "released", "Handed back"

    # The states in which it fills one of its session's places.
    HOLDING = (State.OPEN, State.SUBMITTED)

    item = models.ForeignKey(RoundSession, models.RESTRICT, related_name="assignments")
    rater = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    seen_discussed = models.BooleanField(default=False, help_text="The rater had seen this session discussed.")
    taken_at = models.DateTimeField(null=True, blank=True, help_text="Until then it may go to another rater.")
    submitted_at = models.DateTimeField(null=True, blank=True, help_text="The first time.")
    skip_reason = models.TextField(blank=True)
    seconds = models.PositiveIntegerField(default=0, help_text="Active time in the reader.")
    draft = models.JSONField(null=True, blank=True, help_text="An answer that is saved but not submitted.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts its writes, to tell a stale tab.")
    writer = models.CharField(max_length=64, blank=True, help_text="The tab that wrote last.")
    writer_sequence = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "rater"], name="assignment_once")]
        indexes = [models.Index(fields=["rater", "state", "item"], name="assignment_queue")]


class Submission(models.Model):
    """An answer as it was submitted. The latest is also the assignment's ratings; the others are its history."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="submissions")
    answer = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)


class Rating(models.Model):
    """A rater's submitted answer on one turn. With no marks it says "reviewed, no smell"."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="ratings")
    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    covered_keys = models.JSONField(default=list, blank=True, help_text="The codes that the rater judged.")
    in_doubt = models.BooleanField(default=False)
    note = models.TextField(blank=True, help_text="A remark on the turn that reports no fault.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "turn"], name="rating_once")]


class Mark(StepEvidence):
    """A finding on a turn. Offsets count code points of the stored text.

    With no code it is a note of open coding or, in a labelling round, a fault that no code fits.
    """

    class Side(models.TextChoices):
        PROMPT = "prompt"
        REPLY = "reply"
        STEP = "step"

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="marks")
    code_key = models.CharField(max_length=100, blank=True)
    note = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    quote_side = models.CharField(max_length=10, choices=Side, blank=True)
    quote_start = models.PositiveIntegerField(null=True, blank=True)
    quote_end = models.PositiveIntegerField(null=True, blank=True)
    earlier_turn = models.ForeignKey(Turn, models.RESTRICT, null=True, blank=True, related_name="+")
