"""What later apps know about a conversation's turns: labels, notes and findings. They are asked by signals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from django.dispatch import Signal

from ingest.models import Conversation
from workspace.models import Member

# Sent with `member` and `conversation`. Each receiver returns `Annotations`.
annotations_requested = Signal()
# Sent with `member` and `key`, which is empty if no code is chosen. Its one receiver returns a `CodeFilter`.
code_filter_requested = Signal()


@dataclass(frozen=True)
class Annotation:
    """`evidence` are marks, findings or notes, whose quotes the page highlights. Each of `remarks` has its author."""

    turn: int
    kind: str
    title: str
    origin: str
    code: str = ""
    status: str = ""
    url: str = ""
    remarks: Sequence[tuple[str, str]] = ()
    evidence: Sequence[Any] = ()
    note_id: int | None = None


@dataclass
class Annotations:
    """`hidden` says what the member may not see yet, and until when."""

    items: list[Annotation] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CodeFilter:
    """The codes to choose from by key, and the primary keys of the conversations that have the chosen one."""

    choices: dict[str, str]
    conversations: set[int] | None
    hidden: str


def annotations_of(member: Member, conversation: Conversation) -> Annotations:
    answers = annotations_requested.send(Conversation, member=member, conversation=conversation)
    parts = [cast(Annotations, answer) for _, answer in answers]
    items = sorted((item for part in parts for item in part.items), key=lambda item: item.turn)
    return Annotations(items, [notice for part in parts for notice in part.hidden if notice])


def code_filter(member: Member, key: str) -> CodeFilter:
    ((_, answer),) = code_filter_requested.send(Conversation, member=member, key=key)
    return cast(CodeFilter, answer)
