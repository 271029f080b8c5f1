from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from ingest.models import Session, Turn
from smellsort.errors import InputError, RefusedError, StaleError
from smellsort.plurals import counted
from taxonomy.decks.queries import current_iteration, may_manage
from taxonomy.models import Card, Deck, Iteration, Sort, TaxonomyVersion
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import free_name

# The analysis holds several matrices of cards by cards.
MOST_CARDS = 3000


@dataclass(frozen=True)
class NewCard:
    note: str = ""
    quote: str = ""
    turn: Turn | None = None
    earlier_turn: Turn | None = None
    session: Session | None = None
    key: str = ""
    step: int | None = None
    earlier_step: int | None = None
    against_instructions: bool = False
    repeat: int = 0  # How many notes with the same words on the same turn came before it.

    @property
    def fingerprint(self) -> str:
        about = self.turn.pk if self.turn else self.session and f"session {self.session.pk}"
        words = (about, self.note, self.quote)
        return sha256(repr(self.key or ((*words, self.repeat) if self.repeat else words)).encode()).hexdigest()

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "repeat"}


@transaction.atomic
def create_deck(
    *,
    project: Project,
    actor: Member | None,
    name: str,
    instructions: str = "",
    allows_alike: bool = False,
    kind: str = Iteration.Kind.OPEN,
    version: TaxonomyVersion | None = None,
) -> Deck:
    """An empty deck with its first iteration, which every member may sort."""
    deck = Deck.objects.create(
        project=project,
        owner=actor,
        name=free_name(project.decks, name, "deck"),
        instructions=instructions,
        allows_alike=allows_alike,
    )
    _add_iteration(deck, 1, kind, version)
    record(project=project, actor=actor, action="deck.created", summary=f"Created the deck “{deck.name}”")
    return deck


@transaction.atomic
def update_deck(*, actor: Member, deck: Deck, name: str, instructions: str, allows_alike: bool) -> None:
    _require_manager(actor, deck)
    if name != deck.name:
        deck.name = free_name(deck.project.decks, name, "deck")
    deck.instructions, deck.allows_alike = instructions, allows_alike
    deck.save(update_fields=["name", "instructions", "allows_alike"])
    summary = f"Edited the deck “{deck.name}”; similar cards are {'on' if allows_alike else 'off'}"
    record(project=deck.project, actor=actor, action="deck.edited", summary=summary)


@transaction.atomic
def delete_deck(*, actor: Member, deck: Deck) -> None:
    _require_manager(actor, deck)
    hold(current_iteration(deck))
    sorts = Sort.objects.filter(iteration__deck=deck)
    if sorts.filter(board__revision__gt=0).exists() or sorts.filter(state=Sort.State.SUBMITTED).exists():
        raise RefusedError("People have sorted this deck, and their work is never deleted. End the sorting instead.")
    record(project=deck.project, actor=actor, action="deck.deleted", summary=f"Deleted the deck “{deck.name}”")
    deck.delete()


@transaction.atomic
def add_cards(
    *, actor: Member | None, deck: Deck, cards: Iterable[NewCard], coded_sessions: Sequence[Session] = ()
) -> list[Card]:
    """Adds those that the deck lacks. Once a sort has been submitted, they wait for the next iteration.

    `coded_sessions` are all the sessions that were read, in that order, for the saturation curve.
    """
    iteration = hold(current_iteration(deck))
    is_fixed = iteration.ended_at or iteration.sorts.filter(state=Sort.State.SUBMITTED).exists()
    joins = iteration.number + bool(is_fixed)
    known = set(deck.cards.values_list("fingerprint", flat=True))
    fresh = [
        card for fingerprint, card in {card.fingerprint: card for card in cards}.items() if fingerprint not in known
    ]
    if len(known) + len(fresh) > MOST_CARDS:
        raise RefusedError(f"That makes {len(known) + len(fresh):,} cards, and a deck holds {MOST_CARDS:,} at most.")
    # Notes come author by author, and their numbers must not show it.
    fresh.sort(key=lambda card: (card.turn.pk, card.fingerprint) if card.turn and not card.key else (0, ""))
    last = deck.cards.aggregate(last=Max("number", default=0))["last"]
    added = Card.objects.bulk_create(
        Card(deck=deck, number=number, first_iteration=joins, fingerprint=card.fingerprint, **card.fields)
        for number, card in enumerate(fresh, last + 1)
    )
    _note_coded(deck, [*coded_sessions, *(card.session for card in fresh if card.session)], joins)
    if added:
        summary = f"Added {counted(len(added), 'card')} to the deck “{deck.name}”"
        record(project=deck.project, actor=actor, action="deck.cards", summary=summary)
    return added


def _note_coded(deck: Deck, sessions: list[Session], iteration: int) -> None:
    deck.refresh_from_db(fields=["coded_sessions"])
    coded = dict(deck.coded_sessions)
    for session in sessions:
        coded.setdefault(session.pk, iteration)
    deck.coded_sessions = [list(entry) for entry in coded.items()]
    deck.save(update_fields=["coded_sessions"])


@transaction.atomic
def end_iteration(*, actor: Member | None, iteration: Iteration) -> None:
    """Locks every sort. Those that were not submitted are kept, and count in nothing."""
    if not hold(iteration).ended_at:
        iteration.ended_at = timezone.now()
        iteration.save(update_fields=["ended_at"])
        record(project=iteration.deck.project, actor=actor, action="deck.ended", summary=f"Ended sorting “{iteration}”")


@transaction.atomic
def start_iteration(
    *,
    actor: Member | None,
    deck: Deck,
    kind: str = Iteration.Kind.OPEN,
    version: TaxonomyVersion | None = None,
    after: int = 0,
) -> Iteration:
    """Ends the present iteration. The next has its cards and those that were waiting. `after` is the one seen."""
    present = hold(current_iteration(deck))
    if present != current_iteration(deck) or after not in (0, present.number):
        raise StaleError("Somebody has started the next iteration meanwhile. Starting another would end theirs.")
    end_iteration(actor=actor, iteration=present)
    iteration = _add_iteration(deck, present.number + 1, kind, version)
    record(project=deck.project, actor=actor, action="deck.iteration", summary=f"Started “{iteration}”")
    return iteration


def hold(iteration: Iteration) -> Iteration:
    """Refreshes the iteration, and makes every other write to it or to its boards wait for this transaction."""
    iteration.ended_at = Iteration.objects.select_for_update().get(pk=iteration.pk).ended_at
    return iteration


def _add_iteration(deck: Deck, number: int, kind: str, version: TaxonomyVersion | None) -> Iteration:
    if kind == Iteration.Kind.OPEN:
        version = None
    elif not (version and version.published_at):
        raise InputError(f"A {kind} sort takes its piles from a published taxonomy. Choose one.")
    return Iteration.objects.create(deck=deck, number=number, kind=kind, version=version)


def _require_manager(actor: Member, deck: Deck) -> None:
    if not may_manage(actor, deck):
        raise RefusedError("Only the expert who made this deck, or an owner of the project, can change it.")
