import json

from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import Session
from ingest.sources.actions import store_conversations, upload_source
from smellsort.chat import Conversation, Turn, session_id


def chat(key, *texts, **fields):
    """The texts are prompts and replies in turn."""
    pairs = zip(texts[::2], [*texts[1::2], ""], strict=False)
    return Conversation(key, tuple(Turn(n, *pair) for n, pair in enumerate(pairs, 1)), **fields)


def make_source(project, chats, name="logs", **fields):
    source = project.sources.create(name=name, **fields)
    store_conversations(source=source, conversations=chats)
    return source


def whole_sessions(project, languages=("Python",)):
    """Makes each conversation that has no session one coding session."""
    for conversation in project.conversations.filter(sessions=None):
        numbers = list(range(1, conversation.turn_count + 1))
        Session.objects.create(
            project=project,
            conversation=conversation,
            key=session_id(conversation.key, numbers),
            turn_numbers=numbers,
            turn_count=len(numbers),
            programming_languages=list(languages),
            is_current=True,
        )


def log_line(key, *texts, id_field="id", list_field="messages"):
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
    return json.dumps({id_field: key, list_field: messages}) + "\n"


def uploaded(owner, content, name="chats.jsonl"):
    return upload_source(actor=owner, uploads=[SimpleUploadedFile(name, content.encode())])
