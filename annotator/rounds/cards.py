"""Hands a closed round's notes down to a deck, as cards without authors."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import Min, QuerySet

from annotator.labels.blindness import require_sight
from annotator.labels.queries import visible_marks
from annotator.models import Mark, Round
from smellsort.errors import RefusedError
from smellsort.evidence import quotable_text, step_fields
from taxonomy.board.queries import is_blind
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.models import Card, Deck, Iteration
from workspace.models import Member

STEP_CHARACTERS = 400


def round_notes(round: Round, viewer: Member | None) -> QuerySet[Mark]:
    """The marks with no code: all those of open coding, and "no code fits" in a labelling round."""
    notes = visible_marks(round.project, viewer).filter(rating__assignment__item__round=round, code_key="")
    turns = ("rating__turn", "earlier_turn")
    notes = notes.select_related(*turns, "rating__assignment__rater", "rating__assignment__item__session")
    return notes.defer(*(f"{turn}__{text}" for turn in turns for text in ("prompt", "reply", "steps")))


def may_see_authors(member: Member, round: Round) -> bool:
    """Not while they could still sort the notes as cards, which have no author."""
    decks = Card.objects.filter(deck__project=round.project_id, session__in=round.items.values("session"))
    iterations = Iteration.objects.filter(deck__in=decks.values("deck"))
    return bool(iterations) and not any(is_blind(member, iteration) for iteration in iterations)


@transaction.atomic
def make_cards(*, actor: Member | None, round: Round, deck: Deck | None = None, name: str = "") -> Deck:
    """Adds a card for each note to `deck`, or to a new deck of that name. Doing it again adds none twice."""
    if round.closed_at is None:
        raise RefusedError(f"Close “{round}” first: its raters must not see each other's notes while they work.")
    require_sight(actor, round)
    cards = list(_cards(round_notes(round, actor).order_by("pk")))
    if not cards:
        raise RefusedError(f"Nobody wrote a note in “{round}”, so there is nothing to make cards from.")
    deck = deck or create_deck(project=round.project, actor=actor, name=name or round.name)
    items = round.items.filter(excluded_reason="").annotate(coded_at=Min("assignments__submitted_at"))
    coded = items.filter(coded_at__isnull=False).select_related("session").order_by("coded_at", "position")
    add_cards(actor=actor, deck=deck, cards=cards, coded_sessions=[item.session for item in coded])
    return deck


def _cards(notes: Iterable[Mark]) -> Iterator[NewCard]:
    """Two raters who wrote the same words have still made two observations."""
    seen: Counter[str] = Counter()
    for mark in notes:
        quote, session = mark.quote or _opening_of_step(mark), mark.rating.assignment.item.session
        card = NewCard(mark.note, quote, mark.rating.turn, mark.earlier_turn, session, **step_fields(mark))
        yield replace(card, repeat=seen[card.fingerprint])
        seen[card.fingerprint] += 1


def _opening_of_step(mark: Mark) -> str:
    """A card is sorted without its chat in view, so it shows the step that its note points at."""
    if mark.step is None:
        return ""
    return quotable_text(mark.rating.turn.as_chat(), "step", mark.step)[:STEP_CHARACTERS]
