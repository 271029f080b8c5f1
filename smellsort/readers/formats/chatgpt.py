"""ChatGPT's data export, in which each chat is a tree of nodes."""

import json
import re
from collections.abc import Iterator

from smellsort.chat import Conversation
from smellsort.readers.branches import visible_branch
from smellsort.readers.messages import as_text, fenced, placeholder, plain_text
from smellsort.readers.records import Fields, Format, fields, objects
from smellsort.readers.times import moment
from smellsort.readers.turns import Message, conversation

# The first two hold the person's profile and memories. The others are the model's private reasoning.
_UNSEEN = {"user_editable_context", "model_editable_context", "thoughts", "reasoning_recap"}
_MEMORY_TOOL = "bio"
# The page turns these into links. Other marked spans, such as entities, hold words of the reply.
CITATION = re.compile(" ?\ue200(?:file)?cite\ue202[^\ue200\ue201]*\ue201")


def convert(record: Fields) -> list[Conversation]:
    nodes = {key: fields(node) for key, node in fields(record["mapping"]).items()}
    branch = [
        fields(node.get("message")) for node in visible_branch(nodes, "parent", record.get("current_node"), _time)
    ]
    models = [slug for message in branch if (slug := fields(message.get("metadata")).get("model_slug"))]
    chat = conversation(
        record.get("conversation_id") or record.get("id"),
        (part for message in branch for part in _messages(message)),
        model=models[-1] if models else record.get("default_model_slug"),
        started_at=record.get("create_time"),
    )
    return [chat]


def _time(node: Fields) -> float:
    written = moment(fields(node.get("message")).get("create_time"))
    return written.timestamp() if written else 0


def _messages(message: Fields) -> Iterator[Message]:
    author, content, metadata = (fields(message.get(key)) for key in ("author", "content", "metadata"))
    role, recipient = author.get("role"), str(message.get("recipient") or "all")
    is_hidden = metadata.get("is_visually_hidden_from_conversation") or content.get("content_type") in _UNSEEN
    if is_hidden or not content or _MEMORY_TOOL in (recipient, author.get("name")):
        return
    text = _text(content)
    if role == "user":
        yield "user", text, ""
        for file in objects(metadata.get("attachments")):
            if not str(file.get("mime_type") or file.get("mimeType")).startswith("image/"):
                yield "user", placeholder("file", file.get("name")), ""
    elif not text:
        return
    elif role == "tool":
        yield "result", text, str(author.get("name") or "")
    elif role != "assistant":
        yield "system", text, ""
    elif recipient.startswith("canmore."):
        yield "assistant", _canvas(text), ""
    elif recipient != "all":
        yield "call", text, recipient
    elif content.get("content_type") == "code":
        yield "assistant", fenced(text, content.get("language")), ""
    else:
        yield "assistant", CITATION.sub("", text), ""


def _text(content: Fields) -> str:
    if isinstance(content.get("parts"), list):
        return plain_text([{"type": "parts", "parts": content["parts"]}])
    for key in ("text", "result", "content", "summary"):
        if isinstance(content.get(key), str):
            return content[key]
    return "" if content.get("content_type") == "text" else placeholder(str(content.get("content_type") or "content"))


def _canvas(text: str) -> str:
    """What the model wrote to the canvas, as part of its reply."""
    try:
        call = fields(json.loads(text, strict=False))
    except ValueError:
        return fenced(text)
    kind = str(call.get("type") or "")
    if isinstance(call.get("content"), str):
        return fenced(call["content"], kind.removeprefix("code/")) if kind != "document" else call["content"]
    edits = [fenced(as_text(update.get("replacement"))) for update in objects(call.get("updates"))]
    comments = [as_text(comment.get("comment")) for comment in objects(call.get("comments"))]
    return "\n\n".join(edits + comments) or fenced(text)


FORMAT = Format("chatgpt", "ChatGPT export", lambda record: isinstance(record.get("mapping"), dict), convert)
