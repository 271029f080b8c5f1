"""Reads rounds into records, a conversation at a time, in the order of the conversations' ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import Viewer
from annotator.labels.carrying import Carrier
from annotator.labels.queries import turn_states
from annotator.models import Round, RoundSession
from corpus.contents.joining import Reading, join_turn, rating_records
from corpus.contents.records import Record, SessionRecord, rename
from ingest.models import Conversation, SampledSession, Source
from smellsort.codebook.lineage import with_one_answer
from smellsort.errors import InputError, RefusedError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of

_CONVERSATIONS_AT_ONCE = 50


class Gathered(NamedTuple):
    conversation: Conversation
    record: Record


class Gathering:
    """The chosen rounds, from the first created to the last, read in the codes of the newest of their versions."""

    def __init__(self, rounds: Sequence[Round], rule: str, viewer: Viewer) -> None:
        self.rounds = sorted(set(rounds), key=lambda round: round.pk)
        if not self.rounds:
            raise InputError("Choose at least one round.")
        self.rule, self.viewer = rule, viewer
        self.versions = sorted({version_of(round) for round in self.rounds}, key=lambda version: version.number or 0)
        self.version = self.versions[-1]
        self._questions = codebook_of(self.version).questions
        self._carriers = {version: Carrier(version, self.version) for version in self.versions}
        self._items: dict[tuple[str, int], list[tuple[Round, int]]] = defaultdict(list)
        for round in self.rounds:
            items = finished_items(round).values_list("pk", "session__conversation__key", "session__conversation")
            for pk, key, conversation in items:
                self._items[key, conversation].append((round, pk))
        self._newest_readings = dict(sorted(self._items))
        self._project_sources = Source.objects.filter(project=self.version.project_id).in_bulk()
        # Those of the conversations read so far, in the order in which they were met.
        self.sources: list[Source] = []
        # By the name of each piece of metadata, the `sources` of the records that have it.
        self.metadata: dict[str, set[tuple[int, ...]]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Gathered]:
        # Sorted here, since databases order text differently.
        ordered = sorted(self._items)
        for start in range(0, len(ordered), _CONVERSATIONS_AT_ONCE):
            yield from self._batch(ordered[start : start + _CONVERSATIONS_AT_ONCE])

    def _batch(self, batch: list[tuple[str, int]]) -> Iterator[Gathered]:
        readings: dict[int, list[Reading]] = defaultdict(list)
        for round in self.rounds:
            items = round.items.filter(pk__in=[pk for entry in batch for of, pk in self._items[entry] if of is round])
            carrier = self._carriers[version_of(round)]
            for turn in turn_states(round, self.viewer, items=items):
                states = with_one_answer(carrier.carry(turn.states), self._questions)
                readings[turn.item.session.conversation_id].append(Reading(round, carrier, turn, states))
        conversations = Conversation.objects.prefetch_related("turns", "arrivals").in_bulk(list(readings))
        for _, pk in batch:
            if pk in readings:
                yield Gathered(conversations[pk], self._record(conversations[pk], readings[pk]))

    def _record(self, conversation: Conversation, readings: list[Reading]) -> Record:
        readings.sort(key=lambda reading: (reading.turn.number, reading.round.pk, reading.turn.item.session.key))
        sessions: dict[str, SessionRecord] = {}
        for reading in readings:
            round, session = reading.round, reading.turn.item.session
            entry = sessions.setdefault(
                session.key, {"id": session.key, "turns": session.turn_numbers, "inclusion": {}}
            )
            if round.sample_id and round.name not in entry["inclusion"]:
                entry["inclusion"][round.name] = _inclusion(round.sample_id, reading.turn.item)
        by_turn = groupby(readings, key=lambda reading: reading.turn.number)
        record: Record = {
            "conversation_id": conversation.key,
            "model": conversation.model,
            "language": conversation.language,
            "sources": self._source_positions(conversation, sessions.values()),
            "sessions": list(sessions.values()),
            "turns": [turn for _, group in by_turn if (turn := join_turn(list(group), self.rule, self._questions))],
            "ratings": [rating for reading in readings for rating in rating_records(reading)],
        }
        if conversation.metadata:
            record["metadata"] = dict(sorted(conversation.metadata.items()))
            for name in conversation.metadata:
                self.metadata[name].add(tuple(record["sources"]))
        if self._newest_readings[conversation.key] != conversation.pk:
            rename(record, f"{conversation.original_key or conversation.key}~{conversation.text_hash[:8]}")
        return record

    def _source_positions(self, conversation: Conversation, sessions: Iterable[SessionRecord]) -> list[int]:
        numbers = {number for session in sessions for number in session["turns"]}
        later = [turn.added_by_id for turn in conversation.turns.all() if turn.number in numbers]
        bringers = sorted(arrival.source_id for arrival in conversation.arrivals.all())
        kept = {pk: self._project_sources[pk].options.get("keep", ()) for pk in bringers}
        later += [pk for pk, names in kept.items() if conversation.metadata.keys() & names]
        sources = [self._project_sources[pk] for pk in dict.fromkeys([conversation.source_id, *later]) if pk]
        self.sources += [source for source in sources if source not in self.sources]
        return [self.sources.index(source) for source in sources]


def _inclusion(sample_id: int, item: RoundSession) -> float | None:
    """A replacement has the chance of the draw that it replaces."""
    while item.replaces:
        item = item.replaces
    draws = SampledSession.objects.filter(sample=sample_id, session=item.session_id)
    return draws.values_list("inclusion_probability", flat=True).first()


def version_of(round: Round) -> TaxonomyVersion:
    if round.version is None:
        raise RefusedError(f"“{round}” is open coding. Its notes become cards; a release needs labels from a taxonomy.")
    if round.is_calibration:
        raise RefusedError(f"“{round}” is a calibration round: its raters were shown the answers.")
    return round.version
