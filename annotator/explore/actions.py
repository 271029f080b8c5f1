from typing import Any

from django.db import transaction

from annotator.models import TurnNote
from annotator.reader.answers import MarkAnswer, checked_mark
from ingest.models import Conversation
from smellsort.errors import InputError, RefusedError
from taxonomy.decks.actions import NewCard, add_cards, create_deck
from taxonomy.models import Card, Deck
from workspace.models import Member
from workspace.names import unused_name

_DECK_NAME = "Notes from reading"


@transaction.atomic
def add_note(*, actor: Member, conversation: Conversation, turn: int, text: str, **place: Any) -> TurnNote:
    """`place` has a mark's fields for a quote. Sending the same note twice stores it once."""
    row = conversation.turns.select_related("added_by").filter(number=turn).first()
    if row is None:
        raise InputError(f"This conversation has no turn {turn}.")
    if any(source and source.withdrawn_at for source in (conversation.source, row.added_by)):
        raise RefusedError("This turn's source was withdrawn, so it takes no notes.")
    mark = checked_mark(MarkAnswer(note=text, **place), row, {turn: row})
    if not mark.note:
        raise InputError("The note is empty.")
    quote = {name: getattr(mark, name) for name in ("quote", "quote_side", "quote_start", "quote_end", "step")}
    fields = {"turn": row, "author": actor, "text": mark.note, **quote}
    return TurnNote.objects.filter(**fields).first() or TurnNote.objects.create(**fields)


def delete_note(*, actor: Member, note: TurnNote) -> None:
    if note.author_id != actor.pk:
        raise RefusedError("Only its author can delete a note.")
    note.delete()


@transaction.atomic
def make_card(*, actor: Member, note: TurnNote, deck: Deck | None = None) -> Card:
    """With no deck, the card starts a new one. A note becomes one card at most."""
    note = TurnNote.objects.select_for_update().get(pk=note.pk)
    if note.card:
        return note.card
    if deck is None:
        deck = create_deck(project=actor.project, actor=actor, name=unused_name(actor.project.decks, _DECK_NAME))
    card = NewCard(note.text, note.quote, note.turn, step=note.step)
    add_cards(actor=actor, deck=deck, cards=[card])
    note.card = deck.cards.get(fingerprint=card.fingerprint)
    note.save(update_fields=["card"])
    return note.card
