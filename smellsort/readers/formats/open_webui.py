"""Open WebUI's export, in which each chat is a tree of messages."""

import re

from smellsort.chat import Conversation
from smellsort.readers.branches import visible_branch
from smellsort.readers.messages import placeholder, plain_text, role_of
from smellsort.readers.records import Fields, Format, fields, first_text, objects
from smellsort.readers.turns import Part, conversation

_REASONING = re.compile(r'<details type="reasoning".*?(?:</details>\s*|\Z)', re.DOTALL)


def recognises(record: Fields) -> bool:
    return "messages" in fields(fields(record.get("chat")).get("history"))


def convert(record: Fields) -> list[Conversation]:
    chat = record["chat"]
    nodes = {key: fields(node) for key, node in fields(chat["history"]["messages"]).items()}
    branch = visible_branch(
        nodes, "parentId", chat["history"].get("currentId"), lambda node: node.get("timestamp") or 0
    )
    system = first_text(fields(chat.get("params")), "system")
    parts: list[Part] = [("system", system, "")] if system else []
    for message in branch:
        role, text = role_of(message.get("role")) or "notice", plain_text(message.get("content"))
        parts.append((role, _REASONING.sub("", text) if role == "assistant" else text, ""))
        for file in objects(message.get("files")):
            parts.append((role, placeholder(first_text(file, "type") or "file", file.get("name")), ""))
    models = [*(chat.get("models") or [])[:1], *(message["model"] for message in branch if message.get("model"))]
    started_at = record.get("created_at") or chat.get("timestamp")
    return [conversation(record.get("id"), parts, model=models[-1] if models else "", started_at=started_at)]


FORMAT = Format("open-webui", "Open WebUI export", recognises, convert)
