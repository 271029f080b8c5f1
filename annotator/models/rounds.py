from collections.abc import Collection
from dataclasses import asdict

from django.db import models

from ingest.models import Sample, Session, StepEvidence, Turn
from smellsort.codebook import Codebook, Question
from smellsort.ranges import Range
from taxonomy.models import TaxonomyVersion
from workspace.models import Member, Project, Role

OVERLAP = Range("overlap, in per cent,", 0, 100)


class Round(models.Model):
    """Sessions, raters, and a taxonomy version. With no version it is open coding."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=100)
    instructions = models.TextField(blank=True)
    version = models.ForeignKey(TaxonomyVersion, models.RESTRICT, null=True, blank=True, related_name="+")
    code_keys = models.JSONField(default=list, blank=True, help_text="The codes that it asks about.")
    question_specs = models.JSONField(default=list, blank=True, help_text="The version's questions among those codes.")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, blank=True, related_name="+")
    earlier_round = models.ForeignKey(
        "self", models.RESTRICT, null=True, blank=True, related_name="+", help_text="Whose sessions it took over."
    )
    was_discussed = models.BooleanField(default=False, help_text="The earlier round's raters have discussed it.")
    raters_per_session = models.PositiveSmallIntegerField(
        null=True, blank=True, default=2, help_text="For the sessions in the overlap. Null means every rater."
    )
    overlap_percent = models.PositiveSmallIntegerField(default=100, help_text="The other sessions get one rater.")
    admits_anyone = models.BooleanField(default=False, help_text="Any member may join it as a rater.")
    is_imported = models.BooleanField(default=False)
    is_calibration = models.BooleanField(default=False)
    shows_suggestions = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="round_name_once"),
            models.CheckConstraint(
                condition=models.Q(overlap_percent__lte=OVERLAP.high), name="overlap_is_a_percentage"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def ask_about(self, book: Codebook, keys: Collection[str]) -> None:
        """A question that takes one answer is asked whole."""
        asked = set(keys).union(*(each.codes for each in book.questions if each.is_exclusive and each.answers(keys)))
        self.code_keys = [code.key for code in book.labels if code.key in asked]
        self.question_specs = [
            asdict(question) | {"codes": codes} for question in book.questions if (codes := question.answers(asked))
        ]

    @property
    def questions(self) -> list[Question]:
        return [Question(**spec | {"codes": tuple(spec["codes"])}) for spec in self.question_specs]

    @property
    def is_open_coding(self) -> bool:
        return self.version_id is None

    @property
    def kind(self) -> str:
        return "Calibration" if self.is_calibration else "Open coding" if self.is_open_coding else "Labelling"


class RoundRater(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="raters")
    rater = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    role = models.CharField(max_length=10, choices=Role, blank=True, help_text="Theirs when they joined, if known.")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="Locks their work and ends their blindness.")
    could_see_labels = models.BooleanField(default=False, help_text="Others' labels were in view before they began.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "rater"], name="round_rater_once")]


class RoundSession(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    session = models.ForeignKey(Session, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField()
    in_overlap = models.BooleanField(default=True)
    raters_wanted = models.PositiveSmallIntegerField(default=2)
    excluded_reason = models.TextField(blank=True)
    replaces = models.OneToOneField("self", models.RESTRICT, null=True, blank=True, related_name="replacement")
    gold = models.JSONField(default=list, blank=True, help_text="A calibration round's answers, frozen at its start.")
    locked_at = models.DateTimeField(null=True, blank=True, help_text="When adjudication opened it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "session"], name="round_session_once")]


class Suggestion(StepEvidence):
    """A detector's finding, which the raters of a round may accept or reject."""

    item = models.ForeignKey(RoundSession, models.CASCADE, related_name="suggestions")
    turn = models.ForeignKey(Turn, models.RESTRICT, related_name="+")
    detector = models.CharField(max_length=200)
    code_key = models.CharField(max_length=100)
    reason = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    quote_side = models.CharField(max_length=10, blank=True)
    quote_start = models.PositiveIntegerField(null=True, blank=True)
    quote_end = models.PositiveIntegerField(null=True, blank=True)
    earlier_turn_number = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "turn", "code_key"], name="suggestion_once")]
