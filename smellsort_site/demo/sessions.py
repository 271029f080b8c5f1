"""From the chats to reviewed sessions."""

from django.db import transaction

from ingest.audits.actions import finish
from ingest.models import AuditAnswer, Session, Source
from ingest.session_audits import actions as audits
from ingest.sessions.actions import review_split, start_split
from ingest.sessions.queries import session_turns
from ingest.sources.actions import store_conversations
from smellsort_site.demo.cast import Cast
from workspace.jobs.foreground import run_in_foreground

Finding = AuditAnswer.Finding
# Rater B holds that this chat's opening "hi" is no part of its session.
_DISPUTED_CHAT = "double-jump"


def import_and_split(cast: Cast) -> None:
    with transaction.atomic():
        terms = {"licence": "MIT", "sharing": Source.Sharing.PUBLIC, "options": {"keep": ["team"]}}
        source, is_new = cast.project.sources.get_or_create(name="Model-written example chats", defaults=terms)
        if is_new:
            store_conversations(source=source, conversations=[chat.conversation for chat in cast.chats.values()])
    run_in_foreground(start_split(project=cast.project, actor=cast.expert, in_foreground=True))


def audit_split(cast: Cast) -> None:
    audit = audits.create_audit(
        project=cast.project, actor=cast.expert, name="Check of the local split", auditors=cast.pair, seed=1
    )
    items = list(audit.items.select_related("session__conversation"))
    for auditor in audit.auditors.all():
        for item in items:
            objects = auditor.member == cast.raters["B"] and item.session.conversation.key == _DISPUTED_CHAT
            audits.answer(
                auditor=auditor, item=item, finding=Finding.MIXED if objects else _finding(cast, item.session)
            )
        finish(auditor=auditor)


def correct_split(cast: Cast) -> None:
    for conversation in cast.project.conversations.select_related("split"):
        if session_turns(conversation) != (right := cast.chats[conversation.key].sessions):
            review_split(
                actor=cast.expert,
                conversation=conversation,
                sessions=right,
                revision=conversation.split.revision,
                turn_count=conversation.turn_count,
            )


def _finding(cast: Cast, session: Session) -> str:
    right = cast.chats[session.conversation.key].sessions
    if session.turn_numbers in right:
        return Finding.RIGHT
    if any(set(session.turn_numbers) < set(turns) for turns in right):
        return Finding.INCOMPLETE
    return Finding.MIXED if right else Finding.NOT_CODING
