"""Storing a batch of conversations, so that a chat is one thing however often it arrives."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.db import IntegrityError, transaction

from ingest.bulk import listed
from ingest.models import Arrival, Conversation, Source
from ingest.sources.replacing import replace_reading, retire
from ingest.sources.rows import Hashed, insert_conversations, insert_turns, original_key
from ingest.withdrawn import withdrawn_sources
from smellsort import chat
from smellsort.readers.turns import text_hash
from smellsort.readings import continues, holds_more, opening_hash, origins

_ATTEMPTS = 5
# An id of this length is no row number, so two chats that share it are the same.
_UNIQUE_ID_CHARACTERS = 20


@dataclass
class Outcome:
    """`counts` has imported, extended and duplicates. The lists hold ids."""

    counts: Counter[str] = field(default_factory=Counter)
    refused: list[str] = field(default_factory=list)  # These chats were withdrawn.
    renamed: list[str] = field(default_factory=list)
    stored: dict[tuple[str, str], int] = field(default_factory=dict)  # Primary keys, by id and text hash.


class _Known(NamedTuple):
    pk: int
    key: str
    original_key: str | None
    text_hash: str
    opening_hash: str
    turn_count: int
    source_id: int
    metadata: dict[str, str]
    source_turns: dict[str, int]


def hashed(conversation: chat.Conversation) -> Hashed:
    return conversation, text_hash(conversation.system, conversation.turns)


def store_batch(source: Source, batch: Sequence[Hashed]) -> Outcome:
    """Where another worker stores one of the same chats first, the database says so and the batch is weighed again."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _Batch(source).store(batch)
        except (IntegrityError, Conversation.DoesNotExist):
            continue
    return _Batch(source).store(batch)


def add_metadata_names(source: Source, names: Collection[str]) -> None:
    if not set(names) <= set(source.metadata_names):
        row = Source.objects.select_for_update(no_key=True).filter(pk=source.pk)
        source.metadata_names = sorted({*row.values_list("metadata_names", flat=True).get(), *names})
        row.update(metadata_names=source.metadata_names)


class _Batch:
    def __init__(self, source: Source) -> None:
        self.source, self.outcome = source, Outcome()
        self.latest = Conversation.objects.latest_readings().filter(project_id=source.project_id)
        self.withdrawn = withdrawn_sources(source.project_id)
        self.arrivals: list[tuple[_Known, int]] = []

    @transaction.atomic
    def store(self, batch: Sequence[Hashed]) -> Outcome:
        families = self._families([one.id for one, _ in batch])
        taken, new, met_before = set(families), [], []
        for one, digest in batch:
            if one.id in taken or one.misread_as:
                met_before.append((one, digest))
            else:
                new.append((one, digest))
            taken.update((one.id, original_key(one.id) or one.id))
        self._insert(new)
        if new and met_before:
            families = self._families([one.id for one, _ in met_before])
        for one, digest in met_before:
            if self._weigh(one, digest, families[one.id]):
                keys = [one.id, original_key(one.id) or one.id, *(known.key for known in families[one.id])]
                families |= self._families(keys)
        self._record_arrivals()
        add_metadata_names(self.source, {name for one, _ in batch for name in one.metadata})
        return self.outcome

    def _families(self, keys: list[str]) -> defaultdict[str, list[_Known]]:
        """The stored chats that came with each id."""
        families: defaultdict[str, list[_Known]] = defaultdict(list)
        for name in ("key", "original_key"):
            for row in self.latest.filter(**{f"{name}__in": listed(keys)}).values_list(*_Known._fields):
                known = _Known(*row)
                families[getattr(known, name)].append(known)
        return families

    def _insert(self, new: Sequence[Hashed]) -> None:
        pks = insert_conversations(self.source.project_id, self.source.pk, new)
        insert_turns((pks[one.id], turn, None) for one, _ in new for turn in one.turns)
        self.outcome.counts["imported"] += len(new)
        self.outcome.stored |= {(one.id, digest): pks[one.id] for one, digest in new}

    def _weigh(self, one: chat.Conversation, digest: str, family: list[_Known]) -> bool:
        """Stores a chat whose id is known. Returns whether that changed any conversation."""
        for known in family:
            has_nothing_new = (
                self._metadata(one, known.metadata) == known.metadata
                and one.source_turns.items() <= known.source_turns.items()
            )
            if known.text_hash == digest and has_nothing_new:
                self._count("duplicates", one, digest, known.pk)
                self.arrivals.append((known, known.turn_count))
                return False
        self._record_arrivals()
        opening = opening_hash(one)
        candidates = [known for known in family if known.opening_hash in ("", opening) or known.text_hash == digest]
        for known in sorted(candidates, key=lambda known: (known.text_hash != digest, -known.turn_count, known.pk)):
            if self._join(one, digest, known):
                return True
        self._add(one, digest, is_id_taken=any(known.key == one.id for known in family))
        return True

    def _join(self, one: chat.Conversation, digest: str, known: _Known) -> bool:
        """Stores `one` as a reading of the known chat, if it is one."""
        stored = self.latest.select_for_update().prefetch_related("turns").get(pk=known.pk)
        known = known._replace(turn_count=stored.turn_count, text_hash=stored.text_hash)
        is_prefix = text_hash(one.system, one.turns[: known.turn_count]) == known.text_hash
        if known.source_id in self.withdrawn or any(turn.added_by_id in self.withdrawn for turn in stored.turns.all()):
            return self._join_erased(one, digest, known, is_prefix=is_prefix)
        earlier = stored.as_chat()
        is_held = one.turns == earlier.turns[: len(one.turns)] and one.system == earlier.system
        if is_held or (continues(one, earlier) and not (continues(earlier, one) and holds_more(earlier, one))):
            # An earlier copy by a better reader must not pass the stored one off as well read.
            if one.turns == earlier.turns or "tool" in stored.metadata or "tool" not in one.metadata:
                self.latest.filter(pk=known.pk).update(
                    metadata=self._metadata(one, stored.metadata),
                    source_turns=dict(one.source_turns)
                    if one.source_turns and one.turns == earlier.turns
                    else stored.source_turns,
                )
            self._count("duplicates", one, digest, known.pk)
            self.arrivals.append((known, max(1, len(origins(one, earlier)))))
        elif is_prefix and one.turns[: known.turn_count] == earlier.turns:
            self._extend(one, digest, known)
        elif continues(earlier, one):
            self._count("extended", one, digest, replace_reading(self.source, stored, one, digest))
        else:
            return False
        return True

    def _join_erased(self, one: chat.Conversation, digest: str, known: _Known, *, is_prefix: bool) -> bool:
        """Only hashes are left to compare, and no erased text may come back."""
        if digest == known.text_hash:
            self._count("duplicates", one, digest, known.pk)
        elif is_prefix and known.source_id not in self.withdrawn:
            self._extend(one, digest, known)
        elif is_prefix or known.opening_hash or len(one.id) >= _UNIQUE_ID_CHARACTERS:
            self.outcome.refused.append(one.id)
        else:
            return False
        return True

    def _extend(self, one: chat.Conversation, digest: str, known: _Known) -> None:
        added_by = None if known.source_id == self.source.pk else self.source.pk
        insert_turns((known.pk, turn, added_by) for turn in one.turns[known.turn_count :])
        metadata = {**known.metadata, **one.metadata}
        self.latest.filter(pk=known.pk).update(
            turn_count=len(one.turns),
            text_hash=digest,
            metadata=metadata,
            source_turns=dict(one.source_turns) or known.source_turns,
        )
        self._count("extended", one, digest, known.pk)
        self.arrivals.append((known, len(one.turns)))

    def _add(self, one: chat.Conversation, digest: str, *, is_id_taken: bool) -> None:
        misread = self.latest.filter(key__in=[key for key, _ in one.misread_as])
        garbled = [row for row in misread if (row.key, row.text_hash) in one.misread_as]
        if any(row.source_id in self.withdrawn for row in garbled):
            self.outcome.refused.append(one.id)
            return
        key = f"{one.id}~{digest[:8]}" if is_id_taken else one.id
        self._insert([(replace(one, id=key), digest)])
        pk = self.outcome.stored[one.id, digest] = self.outcome.stored[key, digest]
        self.outcome.renamed += [key] if is_id_taken else []
        if garbled:
            self.outcome.counts.update(imported=-1, extended=1)
        for row in garbled:
            retire(self.source, row, pk)

    def _metadata(self, one: chat.Conversation, stored: dict[str, str]) -> dict[str, str]:
        """A stored value stands, unless the owner asked to keep that name again, perhaps from a corrected file."""
        asked = {name: one.metadata[name] for name in self.source.options.get("keep", ()) if name in one.metadata}
        return {**one.metadata, **stored, **asked}

    def _count(self, verdict: str, one: chat.Conversation, digest: str, pk: int) -> None:
        self.outcome.counts[verdict] += 1
        self.outcome.stored[one.id, digest] = pk

    def _record_arrivals(self) -> None:
        arrivals, self.arrivals = [each for each in self.arrivals if each[0].source_id not in self.withdrawn], []
        rows = Arrival.objects.filter(conversation__in=[known.pk for known, _ in arrivals])
        counts = {(pk, source): count for pk, source, count in rows.values_list("conversation", "source", "turn_count")}
        changed: dict[tuple[int, int], int] = {}
        for known, turn_count in arrivals:
            first, own = (known.pk, known.source_id), (known.pk, self.source.pk)
            if first not in counts:
                if first == own:
                    continue
                counts[first] = changed[first] = known.turn_count
            counts[own] = changed[own] = max(turn_count, counts.get(own, 0))
        Arrival.objects.bulk_create(
            [Arrival(conversation_id=pk, source_id=source, turn_count=n) for (pk, source), n in changed.items()],
            update_conflicts=True,
            unique_fields=["conversation", "source"],
            update_fields=["turn_count"],
        )
