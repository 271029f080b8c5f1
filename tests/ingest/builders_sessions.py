"""Stored conversations, and their split."""

from ingest.models import Conversation, Source, Turn
from ingest.sessions.actions import start_split
from ingest.sessions.queries import session_turns
from tests.smellsort.disentangle.chats import INVOICES, RENAME, RENAME_MORE, SOUP
from workspace.jobs.foreground import run_in_foreground

INTERLEAVED = (RENAME, INVOICES, SOUP, RENAME_MORE)


def make_chat(project, key, pairs=INTERLEAVED, **fields):
    source, _ = Source.objects.get_or_create(project=project, name="office chats")
    fields = {"language": "English"} | fields
    conversation = Conversation.objects.create(project=project, source=source, key=key, turn_count=0, **fields)
    return extend(conversation, *pairs)


def extend(conversation, *pairs):
    Turn.objects.bulk_create(
        Turn(conversation=conversation, number=number, prompt=prompt, reply=reply)
        for number, (prompt, reply) in enumerate(pairs, conversation.turn_count + 1)
    )
    conversation.turn_count += len(pairs)
    conversation.save()
    return conversation


def split(project, **options):
    return run_in_foreground(start_split(project=project, actor=None, in_foreground=True, **options))


def all_sessions(project):
    return {conversation.key: session_turns(conversation) for conversation in project.conversations.all()}
