"""Matching a file's ratings to the project's turns. This only reads, so it runs before the transaction."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.evidence import quote_fields
from annotator.imports.table import Finding, LabelFile, Rated
from annotator.models import Mark
from ingest.models import Conversation, Source, Turn
from smellsort.codebook import Codebook
from smellsort.errors import InputError
from smellsort.evidence import stands_alone
from smellsort.plurals import counted
from workspace.models import Project

_CONVERSATIONS_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Match:
    rated: Rated
    conversation: Conversation
    turn_id: int
    marks: list[Mark]
    note: str  # On a turn that was found clean.
    has_nothing_earlier: bool


def match_turns(file: LabelFile, project: Project, book: Codebook, ids_of: Source | None) -> Iterator[Match]:
    """In the order of the conversations' ids, so that the order of the rows does not matter."""
    by_conversation: dict[str, list[Rated]] = defaultdict(list)
    for rated in sorted(file.ratings):
        by_conversation[rated.conversation].append(rated)
    keys = list(by_conversation)
    renamed = project.conversations.latest_readings().filter(original_key__isnull=False)
    twins = {key: str(original) for key, original in renamed.values_list("key", "original_key")}
    # A file that names a renamed chat uses Smellsort's own ids.
    shared = set() if ids_of or twins.keys() & by_conversation.keys() else set(twins.values()) & by_conversation.keys()
    if shared:
        raise InputError(
            f"{file.name} uses {counted(len(shared), 'id')} that several chats came with, such as "
            f"“{min(shared)[:80]}”. Name the source whose ids it means (--source NAME)."
        )
    chats = project.conversations.latest_readings().select_related("source")
    chats = chats.brought_by(ids_of.pk) if ids_of else chats
    for start in range(0, len(keys), _CONVERSATIONS_AT_ONCE):
        batch = keys[start : start + _CONVERSATIONS_AT_ONCE]
        conversations = {chat.original_key: chat for chat in chats.filter(original_key__in=batch)} if ids_of else {}
        conversations |= {chat.key: chat for chat in chats.filter(key__in=batch)}
        turns: dict[int, dict[int, Turn]] = defaultdict(dict)
        for turn in Turn.objects.filter(conversation__in=conversations.values()).select_related("added_by"):
            turns[turn.conversation_id][turn.number] = turn
        for rated in (rated for key in batch for rated in by_conversation[key]):
            if not (conversation := conversations.get(rated.conversation)):
                file.skip(
                    rated, f"The project has no conversation “{rated.conversation[:80]}”. Import the chats first."
                )
            elif rated.turn not in (own := turns[conversation.pk]):
                file.skip(rated, f"The conversation has no turn {rated.turn}: its turns are 1 to {len(own)}.")
            else:
                yield _match(rated, file.ratings[rated], conversation, own, book)


def _match(
    rated: Rated, rows: list[Finding], conversation: Conversation, turns: dict[int, Turn], book: Codebook
) -> Match:
    turn = turns[rated.turn]
    is_erased = any(source and source.withdrawn_at for source in (conversation.source, turn.added_by))
    findings = dict.fromkeys(row._replace(line=0, quote="" if is_erased else row.quote) for row in rows)
    marks = [_mark(finding, turn, turns, book) for finding in findings if finding.code_key]
    note = "\n".join(finding.note for finding in findings if finding.note and not finding.code_key)
    return Match(
        rated,
        conversation,
        turn.pk,
        marks,
        note,
        turn.number == 1 and stands_alone(turn.as_chat(), conversation.system),
    )


def _mark(finding: Finding, turn: Turn, turns: dict[int, Turn], book: Codebook) -> Mark:
    earlier = turns.get(finding.earlier_turn or 0)
    likely_side = "prompt" if book[finding.code_key].applies_to == "prompt" else "reply"
    quote = quote_fields(turn, finding.quote, likely_side) or quote_fields(turn, finding.quote)
    return Mark(
        code_key=finding.code_key,
        note=finding.note,
        earlier_turn_id=earlier.pk if earlier else None,
        **quote or {"quote": finding.quote.strip()},
    )
