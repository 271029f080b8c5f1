"""Reads rounds into records, a conversation at a time, in the order of the conversations' ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import Viewer
from annotator.labels.carrying import Carrier
from annotator.labels.queries import turn_states
from annotator.models import Round, RoundSession
from corpus.contents.joining import Reading, join_turn, rating_records
from corpus.contents.records import Record, SessionRecord, rename
from corpus.splits.fingerprints import fingerprints
from ingest.models import Arrival, Conversation, SampledSession, Source, Turn
from smellsort import chat
from smellsort.codebook.lineage import with_one_answer
from smellsort.errors import InputError, RefusedError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of
from workspace.shares import in_shares

_CONVERSATIONS_AT_ONCE = 100


class Gathered(NamedTuple):
    conversation_id: int
    record: Record
    fingerprints: frozenset[str]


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
        draws = SampledSession.objects.filter(sample__in=[round.sample_id for round in self.rounds])
        self._chances = {row[:2]: row[2] for row in draws.values_list("sample", "session", "inclusion_probability")}
        self._project_sources = Source.objects.filter(project=self.version.project_id).in_bulk()
        # Those of the conversations read so far, in the order in which they were met.
        self.sources: list[Source] = []
        # By the name of each piece of metadata, the `sources` of the records that have it.
        self.metadata: dict[str, set[tuple[int, ...]]] = defaultdict(set)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Gathered]:
        # Sorted here, since databases order text differently.
        for batch in in_shares(self._batch, sorted(self._items), batch_size=_CONVERSATIONS_AT_ONCE):
            for gathered in batch:
                record = gathered.record
                sources = [self._project_sources[pk] for pk in record["sources"]]
                self.sources += [source for source in sources if source not in self.sources]
                record["sources"] = [self.sources.index(source) for source in sources]
                for name in record.get("metadata", ()):
                    self.metadata[name].add(tuple(record["sources"]))
                yield gathered

    def _batch(self, batch: Sequence[tuple[str, int]]) -> list[Gathered]:
        """Its records hold the sources' ids, since a position depends on all the records before."""
        readings: dict[int, list[Reading]] = defaultdict(list)
        for round in self.rounds:
            items = round.items.filter(pk__in=[pk for entry in batch for of, pk in self._items[entry] if of is round])
            carrier = self._carriers[version_of(round)]
            for turn in turn_states(round, self.viewer, items=items):
                states = with_one_answer(carrier.carry(turn.states), self._questions)
                readings[turn.item.session.conversation_id].append(Reading(round, carrier, turn, states))
        conversations = Conversation.objects.defer("system").in_bulk(list(readings))
        turns, bringers = defaultdict(list), defaultdict(list)
        texts = Turn.objects.filter(conversation__in=list(readings)).order_by("conversation", "number")
        fields = ("conversation", "added_by", "number", "prompt", "reply")
        for pk, added_by, number, prompt, reply in texts.values_list(*fields):
            turns[pk].append((chat.Turn(number, prompt, reply), added_by))
        for pk, source in Arrival.objects.filter(conversation__in=list(readings)).values_list("conversation", "source"):
            bringers[pk].append(source)
        present = (pk for _, pk in batch if pk in readings)
        return [self._gathered(conversations[pk], readings[pk], turns[pk], bringers[pk]) for pk in present]

    def _gathered(
        self,
        conversation: Conversation,
        readings: list[Reading],
        turns: list[tuple[chat.Turn, int]],
        bringers: list[int],
    ) -> Gathered:
        """`turns` come with the source that added them later, if one did."""
        record = self._record(conversation, readings)
        numbers = {number for session in record["sessions"] for number in session["turns"]}
        later = [added_by for turn, added_by in turns if turn.number in numbers]
        kept = {pk: self._project_sources[pk].options.get("keep", ()) for pk in sorted(bringers)}
        later += [pk for pk, names in kept.items() if conversation.metadata.keys() & names]
        record["sources"] = [pk for pk in dict.fromkeys([conversation.source_id, *later]) if pk]
        is_erased = any(self._project_sources[pk].withdrawn_at for pk in record["sources"])
        shared = fingerprints(record["conversation_id"], None if is_erased else [turn for turn, _ in turns])
        if conversation.replaced_by:
            shared |= fingerprints(conversation.replaced_by.key, None)
        return Gathered(conversation.pk, record, shared)

    def _record(self, conversation: Conversation, readings: list[Reading]) -> Record:
        readings.sort(key=lambda reading: (reading.turn.number, reading.round.pk, reading.turn.item.session.key))
        sessions: dict[str, SessionRecord] = {}
        for reading in readings:
            round, session = reading.round, reading.turn.item.session
            entry = sessions.setdefault(
                session.key, {"id": session.key, "turns": session.turn_numbers, "inclusion": {}}
            )
            if round.sample_id and round.name not in entry["inclusion"]:
                entry["inclusion"][round.name] = self._inclusion(round, reading.turn.item)
        by_turn = groupby(readings, key=lambda reading: reading.turn.number)
        record: Record = {
            "conversation_id": conversation.key,
            "model": conversation.model,
            "language": conversation.language,
            "sources": [],
            "sessions": list(sessions.values()),
            "turns": [turn for _, group in by_turn if (turn := join_turn(list(group), self.rule, self._questions))],
            "ratings": [rating for reading in readings for rating in rating_records(reading)],
        }
        if conversation.metadata:
            record["metadata"] = dict(sorted(conversation.metadata.items()))
        if self._newest_readings[conversation.key] != conversation.pk:
            rename(record, f"{conversation.original_key or conversation.key}~{conversation.text_hash[:8]}")
        return record

    def _inclusion(self, round: Round, item: RoundSession) -> float | None:
        """A replacement has the chance of the draw that it replaces."""
        while item.replaces:
            item = item.replaces
        return self._chances.get((round.sample_id or 0, item.session_id))


def version_of(round: Round) -> TaxonomyVersion:
    if round.version is None:
        raise RefusedError(f"“{round}” is open coding. Its notes become cards; a release needs labels from a taxonomy.")
    if round.is_calibration:
        raise RefusedError(f"“{round}” is a calibration round: its raters were shown the answers.")
    return round.version
