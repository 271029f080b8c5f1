from django.db import models

from corpus.models import Release
from detectors.models.choices import DetectorChoice
from ingest.models import StepEvidence, Turn
from workspace.models import Project


class Evaluation(DetectorChoice):
    """A detector, a cross-validation of `learned`, or a file of predictions, scored against a release."""

    class Split(models.TextChoices):
        TEST = "test", "The test split"
        VALIDATION = "validation", "The validation split"
        ALL = "all", "The whole release"

    project = models.ForeignKey(Project, models.CASCADE, related_name="evaluations")
    release = models.ForeignKey(Release, models.RESTRICT, related_name="+")
    split = models.CharField(max_length=10, choices=Split, default=Split.TEST)
    folds = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Set for a cross-validation.")
    seed = models.BigIntegerField(default=1)
    file_name = models.CharField(max_length=200, blank=True, help_text="Set for a file of predictions.")
    result = models.JSONField(default=dict, blank=True)
    answers = models.JSONField(default=dict, blank=True, help_text="What was judged and found, without any text.")
    tuning_number = models.PositiveIntegerField(null=True, blank=True, help_text="Set for a version of a tuned judge.")
    codebook = models.JSONField(default=dict, blank=True, help_text="The rules and examples that this version had.")
    wordings = models.JSONField(default=dict, blank=True, help_text="By code, the rule that a model drafted.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "tuning_number"], name="tuning_number_once")]

    def __str__(self) -> str:
        if self.tuning_number:
            return f"Tuning version {self.tuning_number} of {self.detector_name}"
        if self.folds:
            return f"{self.detector_name}, {self.folds}-fold cross-validation"
        return self.file_name or self.detector_name


class Mistake(StepEvidence):
    """For a false alarm the evidence is the detector's, and for a miss the raters'."""

    class Kind(models.TextChoices):
        FALSE_ALARM = "false_alarm", "False alarm"
        MISS = "miss", "Miss"

    class Remedy(models.TextChoices):
        RULE = "rule", "Rule mended"
        EXAMPLE = "example", "Made an example"
        ADJUDICATION = "adjudication", "Sent back to adjudication"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="mistakes")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    code = models.CharField(max_length=100)
    kind = models.CharField(max_length=20, choices=Kind)
    is_headline = models.BooleanField()
    earlier_turn = models.PositiveIntegerField(null=True, blank=True)
    quote = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    remedy = models.CharField(max_length=20, choices=Remedy, blank=True, help_text="What was done, while tuning.")
