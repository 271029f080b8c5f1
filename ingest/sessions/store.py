"""The one place that writes sessions and splits. Callers hold the transaction."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ingest.bulk import upsert_rows
from ingest.models import Conversation, Session, Split
from smellsort import disentangle
from smellsort.chat import session_id
from workspace.models import Member

_SESSION_KEY = ("project_id", "key", "conversation_id")


@dataclass(frozen=True)
class NewSplit:
    """`replaces` is the revision that it was based on; 0 if the conversation had not been split."""

    conversation: Conversation
    found: disentangle.Split
    method: str
    replaces: int
    model: str = ""
    reviewer: Member | None = None
    needs_review: bool = True


def session_for(*, conversation: Conversation, turn_numbers: Iterable[int]) -> Session:
    """The session of exactly those turns. One that is made here is no part of the current split."""
    return sessions_for({conversation: turn_numbers})[conversation.pk]


def sessions_for(turn_numbers: Mapping[Conversation, Iterable[int]]) -> dict[int, Session]:
    """The same for several conversations of one project, by their ids."""
    wanted = {conversation: sorted(set(numbers)) for conversation, numbers in turn_numbers.items()}
    keys = {conversation.pk: session_id(conversation.key, numbers) for conversation, numbers in wanted.items()}

    def stored() -> dict[int, Session]:
        rows = Session.objects.filter(conversation__in=keys)
        return {session.conversation_id: session for session in rows if session.key == keys[session.conversation_id]}

    found, made = stored(), []
    for conversation in (conversation for conversation in wanted if conversation.pk not in found):
        (session,) = disentangle.split_as_given(conversation.as_chat().turns, [wanted[conversation]]).sessions
        made.append(_session(conversation, session, is_current=False))
    upsert_rows(Session, made, unique=_SESSION_KEY, update=())
    return stored() if made else found


def store_splits(splits: Sequence[NewSplit]) -> list[NewSplit]:
    """Stores, and returns, those whose conversation nobody has split, corrected or deleted in the meantime."""
    ids = [new.conversation.pk for new in splits]
    locked = set(
        Conversation.objects.latest_readings()
        .filter(pk__in=ids)
        .order_by("pk")
        .select_for_update()
        .values_list("pk", flat=True)
    )
    revisions = dict(Split.objects.filter(pk__in=ids).values_list("pk", "revision"))
    fresh = [new for new in splits if (pk := new.conversation.pk) in locked and revisions.get(pk, 0) == new.replaces]
    Session.objects.filter(conversation__in=[new.conversation.pk for new in fresh if new.replaces]).update(
        is_current=False
    )
    sessions = [_session(new.conversation, found, is_current=True) for new in fresh for found in new.found.sessions]
    upsert_rows(Session, sessions, unique=_SESSION_KEY, update=["is_current", "programming_languages"])
    changing = ["method", "model", "reviewer_id", "needs_review", "confidence", "turn_count", "revision"]
    upsert_rows(Split, [_split(new) for new in fresh], unique=["conversation_id"], update=changing)
    return fresh


def _session(conversation: Conversation, found: disentangle.CodingSession, *, is_current: bool) -> dict[str, Any]:
    return {
        "project_id": conversation.project_id,
        "conversation_id": conversation.pk,
        "key": session_id(conversation.key, found.turns),
        "turn_numbers": json.dumps(found.turns),
        "turn_count": len(found.turns),
        "programming_languages": json.dumps(found.languages),
        "is_current": is_current,
    }


def _split(new: NewSplit) -> dict[str, Any]:
    return {
        "conversation_id": new.conversation.pk,
        "project_id": new.conversation.project_id,
        "method": str(new.method),
        "model": new.model,
        "reviewer_id": new.reviewer and new.reviewer.pk,
        "needs_review": new.needs_review,
        "confidence": new.found.confidence,
        "turn_count": new.conversation.turn_count,
        "revision": new.replaces + 1,
    }
