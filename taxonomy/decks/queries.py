from functools import lru_cache

from django.db.models import Q, QuerySet

from ingest.models import Turn
from smellsort.cardsort.neighbours import Neighbours
from smellsort.errors import RefusedError
from taxonomy.models import Card, Deck, Iteration
from workspace.models import Member, Project

TURNS_BEFORE = 5


def decks(project: Project) -> QuerySet[Deck]:
    return project.decks.all()


def iterations(project: Project) -> QuerySet[Iteration]:
    return Iteration.objects.filter(deck__project=project).select_related("deck", "version")


def current_iteration(deck: Deck) -> Iteration:
    return deck.iterations.latest("number")


def cards(project: Project) -> QuerySet[Card]:
    """Every member may see every card: none has an author."""
    return Card.objects.filter(deck__project=project)


def may_manage(member: Member, deck: Deck) -> bool:
    return member.is_owner or (member.is_expert and deck.owner_id in (None, member.pk))


def waiting_cards(deck: Deck) -> QuerySet[Card]:
    """Those that came too late for the present iteration."""
    return deck.cards.filter(first_iteration__gt=current_iteration(deck).number)


def turns_around(card: Card) -> list[Turn]:
    """The turns of the card's session or, if it has none, those that led up to its turn."""
    if card.session:
        return list(card.session.turns())
    if card.turn is None:
        return []
    shown = Q(number__range=(card.turn.number - TURNS_BEFORE, card.turn.number + 1)) | Q(pk=card.earlier_turn_id)
    return list(Turn.objects.filter(shown, conversation_id=card.turn.conversation_id))


def cards_alike(card: Card) -> list[tuple[int, float]]:
    """The numbers of the cards with the most similar words, and their similarity."""
    if not card.deck.allows_alike:
        raise RefusedError("The deck's owner has not allowed looking for similar cards.")
    rows = list(card.deck.cards.values_list("number", "note", "quote"))
    numbers = [number for number, _, _ in rows]
    # The note says what went wrong, so it counts for more than a long quote.
    texts = tuple(f"{note[:1000]} {note[:1000]} {quote[:300]}" for _, note, quote in rows)
    return [(numbers[index], score) for index, score in _neighbours(texts).like(numbers.index(card.number))]


@lru_cache(maxsize=4)
def _neighbours(texts: tuple[str, ...]) -> Neighbours:
    return Neighbours(texts)
