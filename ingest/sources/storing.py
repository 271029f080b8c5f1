"""Storing a batch of conversations, by the rules for duplicates, later exports and reused ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import orjson
from django.db import IntegrityError, connection, transaction

from ingest.bulk import insert_rows, listed
from ingest.models import Conversation, Source, Turn
from smellsort import chat
from smellsort.readers.turns import text_hash

Hashed = tuple[chat.Conversation, str]

_VARIANT = re.compile(r"(.+)~[0-9a-f]{8}")
_CONVERSATION_COLUMNS = (
    *("project_id", "source_id", "key", "original_key", "model", "language", "system"),
    *("opens_with_reply", "started_at", "turn_count", "text_hash"),
)
_TURN_COLUMNS = ("conversation_id", "number", "prompt", "reply", "steps", "added_by_id")
_ATTEMPTS = 5


@dataclass
class Outcome:
    """`counts` has imported, extended and duplicates. `refused` lists the ids that belong to a withdrawn source."""

    counts: Counter[str] = field(default_factory=Counter)
    refused: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Version:
    """A conversation under some id: stored (it has a `pk`), about to be (it has `latest`), or both."""

    hash: str
    turn_count: int
    latest: chat.Conversation | None = None
    pk: int | None = None
    stored_turns: int = 0
    is_withdrawn: bool = False

    def begins_with(self, hashed: str, length: int) -> bool:
        whole = self.latest or Conversation.objects.get(pk=self.pk or 0).as_chat()
        return text_hash(whole.system, whole.turns[:length]) == hashed


def hashed(conversation: chat.Conversation) -> Hashed:
    return conversation, text_hash(conversation.system, conversation.turns)


def store_batch(source: Source, batch: Sequence[Hashed]) -> Outcome:
    """Where another worker stores one of the same ids first, a unique key says so and the batch is weighed again."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _store(source, batch)
        except IntegrityError:
            continue
    return _store(source, batch)


@transaction.atomic
def _store(source: Source, batch: Sequence[Hashed]) -> Outcome:
    families = _stored_versions(source, [conversation.id for conversation, _ in batch])
    outcome = Outcome()
    changed: dict[int, _Version] = {}
    for conversation, digest in batch:
        family = families[conversation.id]
        verdict, version = _weigh(conversation, digest, family) if family else ("imported", None)
        if verdict == "refused":
            outcome.refused.append(conversation.id)
            continue
        outcome.counts[verdict] += 1
        if verdict == "imported":
            named = replace(conversation, id=f"{conversation.id}~{digest[:8]}") if family else conversation
            version = _Version(digest, len(named.turns), named)
            for key in filter(None, {named.id, _original_key(named.id)}):
                families[key].append(version)
        elif version:
            key = version.latest.id if version.latest else conversation.id
            version.hash, version.turn_count = digest, len(conversation.turns)
            version.latest = replace(conversation, id=key)
        if version:
            changed[id(version)] = version
    _write(source, list(changed.values()))
    return outcome


def _weigh(conversation: chat.Conversation, digest: str, family: list[_Version]) -> tuple[str, _Version | None]:
    length = len(conversation.turns)
    if any(version.hash == digest for version in family):
        return "duplicates", None
    if any(version.is_withdrawn for version in family):
        return "refused", None
    if any(version.turn_count > length and version.begins_with(digest, length) for version in family):
        return "duplicates", None
    for version in sorted(family, key=lambda version: -version.turn_count):
        start = conversation.turns[: version.turn_count]
        if version.turn_count < length and text_hash(conversation.system, start) == version.hash:
            return "extended", version
    return "imported", None


def _stored_versions(source: Source, keys: list[str]) -> defaultdict[str, list[_Version]]:
    stored = Conversation.objects.filter(project_id=source.project_id)
    fields = ("pk", "key", "original_key", "text_hash", "turn_count", "source__withdrawn_at")
    rows = set(stored.filter(key__in=listed(keys)).values_list(*fields))
    rows.update(stored.filter(original_key__in=listed(keys)).values_list(*fields))
    families: defaultdict[str, list[_Version]] = defaultdict(list)
    for pk, key, original_key, digest, turn_count, withdrawn_at in sorted(rows):
        version = _Version(digest, turn_count, None, pk, turn_count, withdrawn_at is not None)
        for name in filter(None, (key, original_key)):
            families[name].append(version)
    return families


def _original_key(key: str) -> str | None:
    variant = _VARIANT.fullmatch(key) if "~" in key else None
    return variant[1] if variant else None


def _write(source: Source, versions: list[_Version]) -> None:
    pending = [(version, version.latest) for version in versions if version.latest]
    new = {latest.id: _conversation_row(source, latest, version.hash) for version, latest in pending if not version.pk}
    insert_rows(Conversation, _CONVERSATION_COLUMNS, list(new.values()))
    pks = dict(Conversation.objects.filter(project_id=source.project_id, key__in=listed(new)).values_list("key", "pk"))
    turns = [
        (version.pk or pks[latest.id], turn.number, turn.prompt, turn.reply, _steps(turn), version.pk and source.pk)
        for version, latest in pending
        for turn in latest.turns[version.stored_turns :]
    ]
    insert_rows(Turn, _TURN_COLUMNS, turns)
    for version, _ in pending:
        if version.pk:
            Conversation.objects.filter(pk=version.pk).update(turn_count=version.turn_count, text_hash=version.hash)


def _conversation_row(source: Source, conversation: chat.Conversation, digest: str) -> tuple[object, ...]:
    return (
        *(source.project_id, source.pk, conversation.id, _original_key(conversation.id)),
        *(conversation.model, conversation.language, conversation.system, conversation.opens_with_reply),
        *(connection.ops.adapt_datetimefield_value(conversation.started_at), len(conversation.turns), digest),
    )


def _steps(turn: chat.Turn) -> str:
    return orjson.dumps([step.as_json() for step in turn.steps]).decode() if turn.steps else "[]"
