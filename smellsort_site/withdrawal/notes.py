"""What people wrote about a withdrawn source keeps their own words, and loses those that they copied from it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.db.models import Model

from annotator.models import Assignment, Mark, Rating, RoundSession, Submission, TurnComment, TurnNote, Verdict
from ingest.models import Conversation, Source
from ingest.sources.queries import conversations_touched, turns_from
from smellsort.course import actions
from smellsort.passages import Passages
from taxonomy.models import Board, Card, Deck, DraftComment, Operation
from workspace.jobs.run import JobRun


class _Field(NamedTuple):
    model: type[Model]
    name: str
    owner: str  # The path to its conversation or deck.


_FIELDS = (
    _Field(Mark, "note", "rating__turn__conversation"),
    _Field(Rating, "note", "turn__conversation"),
    _Field(Submission, "answer", "assignment__item__session__conversation"),
    _Field(Assignment, "draft", "item__session__conversation"),
    _Field(Assignment, "skip_reason", "item__session__conversation"),
    _Field(RoundSession, "excluded_reason", "session__conversation"),
    _Field(Verdict, "reason", "turn__conversation"),
    _Field(TurnComment, "text", "turn__conversation"),
    _Field(TurnNote, "text", "turn__conversation"),
    _Field(Card, "note", "turn__conversation"),
)
_DECK_FIELDS = (
    _Field(Deck, "instructions", "pk"),
    _Field(Board, "layout", "iteration__deck"),
    *(_Field(Operation, name, "board__iteration__deck") for name in ("steps", "summary", "why")),
    _Field(DraftComment, "text", "reconciliation__iteration__deck"),
)
_WRITTEN_KEYS = ("note", "marks", "piles", "name", "description")


def erase_passages(run: JobRun, source: Source) -> None:
    """This needs the source's text, so it comes before that is erased."""
    for conversation, notes in _notes_on(source).items():
        passages = Passages(_texts(source, [conversation]))
        run.progress()
        if quoting := [(field, pk) for field, pk, value in notes if _without(value, passages) != value]:
            with run.batch():
                for field, pk in quoting:
                    _rewrite(field, pk, passages)
    for deck, passages in deck_passages(source):
        for field in _DECK_FIELDS:
            rows = field.model._default_manager.filter(**{field.owner: deck}).values_list("pk", field.name)
            changed = [pk for pk, value in rows.iterator() if _without(value, passages) != value]
            with run.batch():
                for pk in changed:
                    _rewrite(field, pk, passages)


def deck_passages(source: Source) -> Iterator[tuple[int, Passages]]:
    """Each deck that has cards on the source, with the text of their chats."""
    chats = defaultdict(set)
    for path in ("turn__conversation", "session__conversation"):
        cards = Card.objects.filter(**{f"{path}__in": conversations_touched(source)})
        for deck, conversation in cards.values_list("deck", path):
            chats[deck].add(conversation)
    for deck, conversations in sorted(chats.items()):
        yield deck, Passages(_texts(source, conversations))


def _rewrite(field: _Field, pk: int, passages: Passages) -> None:
    """Reads the value again, since its writer may have saved a newer one."""
    row = field.model._default_manager.filter(pk=pk)
    if value := row.select_for_update().values_list(field.name, flat=True).first():
        row.update(**{field.name: _without(value, passages)})


def _notes_on(source: Source) -> dict[int, list[tuple[_Field, int, Any]]]:
    notes = defaultdict(list)
    for field in _FIELDS:
        rows = field.model._default_manager.filter(**{f"{field.owner}__in": conversations_touched(source)})
        for conversation, pk, value in rows.values_list(field.owner, "pk", field.name).iterator():
            if value:
                notes[conversation].append((field, pk, value))
    return notes


def _texts(source: Source, conversations: Collection[int]) -> Iterator[str]:
    yield from Conversation.objects.filter(pk__in=conversations, source=source).values_list("system", flat=True)
    for turn in (row.as_chat() for row in turns_from(source).filter(conversation__in=conversations).iterator()):
        yield from (turn.prompt, turn.reply, *(step.content for step in turn.steps))
        yield from (action.text for action in actions(turn))


def _without(value: Any, passages: Passages) -> Any:
    """`value` is a text, or stored JSON with texts in it."""
    if isinstance(value, str):
        return passages.removed_from(value)
    if isinstance(value, list):
        return [_without(part, passages) for part in value]
    return value | {name: _without(value[name], passages) for name in _WRITTEN_KEYS if name in value}
