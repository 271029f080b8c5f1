"""Cards from a table and from whole sessions. Those from notes are handed down by the app that holds the rounds."""

from collections.abc import Iterable, Mapping

from ingest.models import Sample, Session, Turn
from smellsort.errors import InputError
from smellsort.tables import Column, Row, read_table
from smellsort.tables.reading import TableSource
from taxonomy.decks.actions import MOST_CARDS, NewCard
from workspace.models import Project

CARD_COLUMNS = [
    Column("note", ("text", "card label", "card", "card name", "title", "item", "name", "label", "description")),
    Column("id", ("card id", "item id", "key"), required=False),
    Column("quote", ("excerpt", "evidence"), required=False, verbatim=True),
    Column("conversation_id", ("conversation", "chat id"), required=False),
    Column("turn", ("turn number",), required=False),
]
OPENING_CHARACTERS = 400


def cards_from_table(project: Project, file: TableSource, mapping: Mapping[str, str]) -> list[NewCard]:
    table = read_table(file, CARD_COLUMNS, mapping=mapping)
    cards: dict[str, NewCard] = {}
    for row in table:
        if not (row["note"] or row["quote"].strip()):
            raise InputError(f"Line {row.line} has neither a note nor a quote.")
        card = NewCard(row["note"], row["quote"], _turn(project, row), key=row["id"])
        if cards.setdefault(card.fingerprint, card) != card:
            raise InputError(f"Line {row.line}: two different cards have the id “{card.key}”.")
    if not cards:
        raise InputError(f"{table.name} has no rows below its header.")
    return list(cards.values())


def _turn(project: Project, row: Row) -> Turn | None:
    key = row["conversation_id"]
    if not key:
        return None
    number = row.integer("turn")
    turns = Turn.objects.filter(
        conversation__project=project, conversation__key=key, conversation__replaced_by=None
    ).only("pk")
    turn = turns.filter(number=1 if number is None else number).first()
    if turn is None:
        missing = f"turn {number} in the conversation" if turns.exists() else "conversation"
        raise InputError(f"Line {row.line}: this project has no {missing} “{key[:80]}”.")
    return turn


def cards_from_sample(sample: Sample) -> list[NewCard]:
    if sample.draws.count() > MOST_CARDS:
        raise InputError(f"A deck holds {MOST_CARDS:,} cards at most. Draw a smaller sample.")
    return cards_from_sessions(draw.session for draw in sample.draws.select_related("session"))


def cards_from_sessions(sessions: Iterable[Session]) -> list[NewCard]:
    """A session's card shows how it opens."""
    return [NewCard(quote=_opening(session), session=session) for session in sessions]


def _opening(session: Session) -> str:
    prompts = session.turns().values_list("prompt", flat=True)
    return next((prompt.strip()[:OPENING_CHARACTERS] for prompt in prompts if prompt.strip()), f"Session {session.key}")
