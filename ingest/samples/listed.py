"""A sample's conversations, given as a list of their ids."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.explore.filters import Filters
from ingest.models import Conversation, Session
from smellsort.encoding import text_of
from smellsort.errors import InputError
from smellsort.tables import Column, ColumnError, read_table
from smellsort.tables.rows import tidy
from workspace.models import Project

_ID = Column("conversation_id", ("chat_id", "conv_id", "conversation_hash", "conversation", "chat", "id", "ids"))
_IDS_AT_ONCE = 500


def read_ids(content: bytes, name: str) -> list[str]:
    """From a table with a column of ids, or a text with an id on each line."""
    try:
        return [row[_ID.key] for row in read_table(content, [_ID], name=name) if row[_ID.key]]
    except ColumnError:
        if content.startswith(b"PK"):
            raise
        return [tidy(line) for line in text_of(content).splitlines() if line.strip()]


def narrowed(project: Project, filters: Filters, ids: Sequence[str] | None) -> tuple[Filters, list[str]]:
    """The frame's filters, and why some ids are left out. With no list, sessions need two turns by default."""
    if ids is None:
        return replace(filters, min_turns=2 if filters.min_turns is None else filters.min_turns), []
    conversations, skipped = _find(project, ids, filters.source)
    return replace(filters, within=conversations), skipped


def _find(project: Project, ids: Sequence[str], source: int | None) -> tuple[list[int], list[str]]:
    wanted, found = list(dict.fromkeys(ids)), dict[str, list[Conversation]]()
    chats = project.conversations.brought_by(source) if source else project.conversations.all()
    with_sessions: set[int] = set()
    for start in range(0, len(wanted), _IDS_AT_ONCE):
        found |= (batch := chats.defer("system").with_ids(wanted[start : start + _IDS_AT_ONCE]))
        sessions = Session.objects.filter(conversation__in=[each[0] for each in batch.values()], is_current=True)
        with_sessions.update(sessions.values_list("conversation", flat=True))
    # A list that names a renamed chat uses Smellsort's own ids.
    uses_our_ids = any(each[0].original_key and each[0].key == key for key, each in found.items())
    if not uses_our_ids and (shared := [key for key, each in found.items() if len(each) > 1]):
        raise InputError(f"Several chats came with the id “{shared[0][:80]}”. Name their source (--source NAME).")
    conversations, skipped = [], []
    for key in wanted:
        if key not in found:
            skipped.append(f"There is no conversation “{key[:80]}”.")
        elif found[key][0].pk not in with_sessions:
            skipped.append(f"“{key[:80]}” has no session. To give each chat one, split with the method whole.")
        else:
            conversations.append(found[key][0].pk)
    if not conversations:
        raise InputError(" ".join(["The list gives no session.", *skipped[:3]]))
    return conversations, skipped
