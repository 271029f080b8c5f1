"""OpenAI messages, which is also what `dump conversations` writes."""

from smellsort.chat import Conversation
from smellsort.readers.messages import listed_messages, plain_text
from smellsort.readers.records import Fields, Format, fields, first_value, objects
from smellsort.readers.turns import Part, conversation

_DUMPED_KEYS = {"id", "model", "messages", "language", "started_at", "metadata"}


def recognises(record: Fields) -> bool:
    return "messages" in record or isinstance(record.get("conversation"), list)


def convert(record: Fields) -> list[Conversation]:
    parts: list[Part] = [("system", plain_text(record["system"]), "")] if record.get("system") else []
    parts += listed_messages(record.get("messages", record.get("conversation")))
    parts += _logged_reply(fields(record.get("response")))
    chat = conversation(
        first_value(record, "id", "conversation_id", "chat_id"),
        parts,
        model=record.get("model"),
        language=record.get("language"),
        started_at=record.get("started_at"),
        # In other programs' records this key may hold addresses, so it is kept only if asked for.
        metadata=fields(record.get("metadata")) if record.keys() <= _DUMPED_KEYS else None,
    )
    return [chat]


def _logged_reply(response: Fields) -> list[Part]:
    """A log of requests has the last reply in the response."""
    replies = [fields(choice.get("message")) for choice in objects(response.get("choices"))[:1]]
    return listed_messages([{"role": "assistant"} | reply for reply in replies])


def as_record(chat: Conversation) -> Fields:
    """The record that `convert` reads back as the same conversation."""
    messages: list[Fields] = [{"role": "system", "content": chat.system}] if chat.system else []
    for turn in chat.turns:
        if turn.number > 1 or not chat.opens_with_reply:
            messages.append({"role": "user", "content": turn.prompt})
        for step in turn.steps:
            stored = step.as_json()
            kind = stored.pop("kind")
            messages.append({"role": "system" if kind == "system" else "tool", "step": kind, **stored})
        if turn.reply or turn is not chat.turns[-1]:
            messages.append({"role": "assistant", "content": turn.reply})
    record: Fields = {"id": chat.id, "model": chat.model, "messages": messages}
    if chat.language:
        record["language"] = chat.language
    if chat.started_at:
        record["started_at"] = chat.started_at.isoformat()
    if chat.metadata:
        record["metadata"] = dict(chat.metadata)
    return record


FORMAT = Format("openai", "OpenAI messages", recognises, convert)
