from django.db import models

from workspace.models import Member, Project


class TaxonomyVersion(models.Model):
    """A draft until it is published, and frozen from then on. Each published version revises the one before it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="taxonomy_versions")
    name = models.CharField(max_length=100)
    guidance = models.TextField(blank=True, help_text="Rules that hold for all codes.")
    based_on = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="+")
    deck = models.ForeignKey(
        "taxonomy.Deck", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Whose piles it came from."
    )
    number = models.PositiveIntegerField(null=True, blank=True, help_text="Given when it is published.")
    created_at = models.DateTimeField(null=True, blank=True)
    created_by = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    published_at = models.DateTimeField(null=True, blank=True)
    published_by = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    note = models.TextField(blank=True, help_text="Why this version was published.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="taxonomy_number_once")]

    def __str__(self) -> str:
        return f"{self.name} v{self.number}" if self.number else f"{self.name} (draft)"

    @property
    def is_draft(self) -> bool:
        return self.number is None


class Code(models.Model):
    """A node of one version's tree. Labels store its key, which survives renaming and moving."""

    class Target(models.TextChoices):
        PROMPT = "prompt"
        REPLY = "reply"
        EITHER = "either"

    class Choice(models.TextChoices):
        ANY = "any", "Any of them"
        ONE = "one", "Exactly one"
        SCALE = "scale", "One step of a scale, lowest first"

    class Unit(models.TextChoices):
        TURN = "turn", "Each turn"
        SESSION = "session", "The whole session"

    version = models.ForeignKey(TaxonomyVersion, models.CASCADE, related_name="codes")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    position = models.PositiveIntegerField(default=0)
    key = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    codable = models.BooleanField(default=True, help_text="Raters can put it on a turn. Otherwise it is a category.")
    definition = models.TextField(blank=True)
    use_when = models.TextField(blank=True)
    avoid_when = models.TextField(blank=True)
    applies_to = models.CharField(max_length=10, choices=Target, default=Target.EITHER)
    needs_earlier_turn = models.BooleanField(default=False)
    choice = models.CharField(max_length=10, choices=Choice, default=Choice.ANY)
    unit = models.CharField(max_length=10, choices=Unit, default=Unit.TURN)
    origins = models.JSONField(default=dict, blank=True, help_text="The earlier codes behind a merge or a split.")
    reworded = models.BooleanField(default=False, help_text="Its rules changed in wording only.")
    cards = models.ManyToManyField("taxonomy.Card", blank=True, related_name="+")

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="code_key_once")]


class CodeExample(models.Model):
    """It names its conversation by key, so an imported codebook links up whenever that conversation is here."""

    code = models.ForeignKey(Code, models.CASCADE, related_name="examples")
    position = models.PositiveIntegerField()
    text = models.TextField()
    why = models.TextField(blank=True)
    counter = models.BooleanField(default=False)
    model_written = models.BooleanField(default=False)
    conversation_key = models.TextField(blank=True)
    turn_number = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["position"]
