"""OpenAI messages, which is also what `dump conversations` writes."""

from smellsort.chat import Conversation
from smellsort.readers.messages import listed_messages, plain_text
from smellsort.readers.records import Fields, Format
from smellsort.readers.turns import conversation


def recognises(record: Fields) -> bool:
    return "messages" in record or isinstance(record.get("conversation"), list)


def convert(record: Fields) -> list[Conversation]:
    system = [("system", plain_text(record["system"]), "")] if record.get("system") else []
    chat = conversation(
        next((record[key] for key in ("id", "conversation_id", "chat_id") if record.get(key) is not None), None),
        system + listed_messages(record.get("messages", record.get("conversation"))),
        model=record.get("model"),
        language=record.get("language"),
        started_at=record.get("started_at"),
    )
    return [chat]


def as_record(chat: Conversation) -> Fields:
    """The record that `convert` reads back as the same conversation."""
    messages = [{"role": "system", "content": chat.system}] if chat.system else []
    for turn in chat.turns:
        if turn.number > 1 or not chat.opens_with_reply:
            messages.append({"role": "user", "content": turn.prompt})
        for step in turn.steps:
            role = "system" if step.kind == "system" else "tool"
            messages.append({"role": role, "content": step.content, "step": step.kind, "name": step.name})
        if turn.reply or turn is not chat.turns[-1]:
            messages.append({"role": "assistant", "content": turn.reply})
    record: Fields = {"id": chat.id, "model": chat.model, "messages": messages}
    if chat.language:
        record["language"] = chat.language
    if chat.started_at:
        record["started_at"] = chat.started_at.isoformat()
    return record


FORMAT = Format("openai", "OpenAI messages", recognises, convert)
