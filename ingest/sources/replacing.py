"""A later reading of a chat takes the place of the stored one, which stays only while something rests on it."""

from bisect import bisect_right
from dataclasses import replace

from django.db.models import F

from ingest.explore.index import index_of
from ingest.models import Arrival, Conversation, Session, Source, Split
from ingest.sources.rows import insert_conversations, insert_turns
from ingest.sources.usage import is_referred_to, rows_of
from smellsort import chat
from smellsort.readers.turns import text_hash
from smellsort.readings import origins


def replace_reading(source: Source, stored: Conversation, later: chat.Conversation, digest: str) -> int:
    """Returns the new row's primary key. The chat keeps its id, its sources and its split."""
    earlier = stored.as_chat()
    later = replace(later, id=stored.key, language=later.language or stored.language)
    later = replace(later, metadata={**stored.metadata, **later.metadata})
    # Only one latest reading may have the id, so the stored one steps aside first.
    Conversation.objects.filter(pk=stored.pk).update(replaced_by=F("pk"))
    pk = insert_conversations(stored.project_id, stored.source_id, [(later, digest)])[later.id]

    bringers = {_text_of(row.as_chat()): row.added_by_id for row in stored.turns.all()}
    newcomer = None if source.pk == stored.source_id else source.pk
    insert_turns((pk, turn, bringers.get(_text_of(turn), newcomer)) for turn in later.turns)

    came_from = origins(earlier, later)
    brought = dict(stored.arrivals.values_list("source", "turn_count")) or {stored.source_id: stored.turn_count}
    covered = {holder: max(1, bisect_right(came_from, count)) for holder, count in brought.items()}
    Arrival.objects.bulk_create(
        Arrival(conversation_id=pk, source_id=holder, turn_count=count)
        for holder, count in (covered | {source.pk: len(later.turns)}).items()
    )
    _carry_split(stored, pk, later.id, came_from)
    retire(source, stored, pk)
    return pk


def retire(source: Source, stored: Conversation, successor: int) -> None:
    """Takes a reading out of lists, counts and frames."""
    Conversation.objects.filter(pk=stored.pk).update(replaced_by=successor)
    stored.earlier_readings.update(replaced_by=successor)
    Split.objects.filter(conversation=stored).delete()
    stored.sessions.update(is_current=False)
    stored.step_facts.all().delete()
    index_of(source.project).forget(stored.pk)
    for pk in Conversation.objects.filter(replaced_by=successor).values_list("pk", flat=True):
        reading = Conversation.objects.filter(pk=pk)
        if not is_referred_to(rows_of(reading)):
            reading.delete()


def _text_of(turn: chat.Turn) -> str:
    return text_hash("", [turn])


def _carry_split(stored: Conversation, pk: int, key: str, came_from: list[int]) -> None:
    """Each turn goes to the session of the turn that it was part of."""
    split = Split.objects.filter(conversation=stored).first()
    if split is None:
        return
    for session in stored.sessions.filter(is_current=True):
        numbers = [number for number, origin in enumerate(came_from, 1) if origin in session.turn_numbers]
        if numbers:
            Session.objects.create(
                project_id=session.project_id,
                conversation_id=pk,
                key=chat.session_id(key, numbers),
                turn_numbers=numbers,
                turn_count=len(numbers),
                programming_languages=session.programming_languages,
                is_current=True,
            )
    split.conversation_id, split.turn_count = pk, bisect_right(came_from, split.turn_count)
    split.save(force_insert=True)
