from django.db import models

from ingest.models import Session, StepEvidence, Turn
from workspace.models import Member, Project

TITLE_LENGTH = 80


class Deck(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="decks")
    name = models.CharField(max_length=100)
    owner = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    instructions = models.TextField(blank=True, help_text="Sorters see them on the board.")
    allows_alike = models.BooleanField(default=False, help_text="Sorters may ask for cards like a given one.")
    coded_sessions = models.JSONField(
        default=list, blank=True, help_text="[session id, iteration] in the order of coding, with or without cards."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="deck_name_once")]

    def __str__(self) -> str:
        return self.name


class Card(StepEvidence):
    """It holds its own text and has no author, so sorting it tells nobody who wrote the note."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="cards")
    number = models.PositiveIntegerField(help_text="Counts from 1 within the deck.")
    key = models.TextField(blank=True, help_text="What a table called it.")
    fingerprint = models.CharField(max_length=64, help_text="Keeps a card from being added twice.")
    first_iteration = models.PositiveIntegerField(default=1)
    note = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    turn = models.ForeignKey(Turn, models.RESTRICT, null=True, blank=True, related_name="+")
    earlier_turn = models.ForeignKey(Turn, models.RESTRICT, null=True, blank=True, related_name="+")
    session = models.ForeignKey(Session, models.RESTRICT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["deck_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["deck", "number"], name="card_number_once"),
            models.UniqueConstraint(fields=["deck", "fingerprint"], name="card_added_once"),
        ]

    @property
    def title(self) -> str:
        line = " ".join((self.note or self.quote).split()) or "(no text)"
        return line if len(line) <= TITLE_LENGTH else f"{line[: TITLE_LENGTH - 1]}…"

    @property
    def name(self) -> str:
        """What the analysis and its files call it, so that an exported file gives the page's figures again."""
        return self.key or f"#{self.number:04} {self.title}"


class Iteration(models.Model):
    """One occasion on which people sort the deck. Ending it locks every sort."""

    class Kind(models.TextChoices):
        OPEN = "open", "Open: sorters make and name the piles"
        CLOSED = "closed", "Closed: the piles are a taxonomy's codes"
        HYBRID = "hybrid", "Hybrid: a taxonomy's codes, and new piles"

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="iterations")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OPEN)
    version = models.ForeignKey("TaxonomyVersion", models.RESTRICT, null=True, blank=True, related_name="+")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["deck_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["deck", "number"], name="iteration_number_once"),
            models.CheckConstraint(
                condition=models.Q(kind="open", version=None) | ~models.Q(kind="open") & ~models.Q(version=None),
                name="iteration_has_codes_unless_open",
            ),
        ]

    def __str__(self) -> str:
        return self.deck.name if self.number == 1 else f"{self.deck.name}, iteration {self.number}"

    def cards(self) -> models.QuerySet[Card]:
        return Card.objects.filter(deck_id=self.deck_id, first_iteration__lte=self.number)
