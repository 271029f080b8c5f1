"""Codex CLI's logs: a file a chat, a line an event. Early versions wrote bare messages, with no `payload`."""

import re
from collections.abc import Iterable, Iterator

from smellsort.readers.messages import as_text, block_messages, plain_text, role_of
from smellsort.readers.records import WHOLE_FILE, Fields, Format, Found, Record, attempt, fields
from smellsort.readers.turns import Message, conversation

_EVENTS = {"user_message": "user", "agent_message": "assistant"}
_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_NOT_A_PROMPT = re.compile(
    r"\s*(?:<(?:environment_context|user_instructions|turn_aborted|user_shell_command|user_action|skill"
    r"|subagent_notification|permissions instructions)>|# AGENTS\.md instructions for |</?image\b[^>]*>\s*$)"
)


def recognises(record: Fields) -> bool:
    is_bare_message = role_of(record.get("role")) is not None and ("content" in record or "message" in record)
    return is_bare_message or ("payload" in record and record.get("type") in _LINE_TYPES)


def gather(records: Iterable[Record]) -> Iterator[Found]:
    entries: list[tuple[Message, bool]] = []
    key = model = started_at = None
    for number, (_, line) in enumerate(records):
        item, kind = fields(line.get("payload")) or line, line.get("type")
        started_at = started_at or line.get("timestamp") or line.get("created_at")
        if kind == "session_meta" or (number == 0 and "instructions" in line):
            key = key or item.get("id")
        elif kind == "event_msg":
            if role := _EVENTS.get(str(item.get("type"))):
                entries.append(((role, as_text(item.get("message")), ""), True))
        elif kind == "response_item" or item is line:
            entries += ((message, False) for message in _item(item))
        if kind == "turn_context" or item is line:
            model = model or item.get("model")
    # Events repeat the items, so they stand in only for a role of which the log has no items.
    entries = [entry for entry in entries if not (entry[0][0] == "user" and _NOT_A_PROMPT.match(entry[0][1]))]
    itemised = {message[0] for message, is_event in entries if not is_event}
    messages = [message for message, is_event in entries if not (is_event and message[0] in itemised)]
    if any(role == "user" for role, _, _ in messages):
        yield from attempt(WHOLE_FILE, lambda: [conversation(key, messages, model=model, started_at=started_at)])


def _item(item: Fields) -> list[Message]:
    kind, role = str(item.get("type")), role_of(item.get("role"))
    name = str(item.get("name") or fields(item.get("function")).get("name") or "")
    if role in ("user", "assistant"):
        return block_messages(role, item.get("content", item.get("message")))
    if kind.endswith("_call"):
        return [("call", as_text(item.get("arguments") or item.get("input") or item.get("action")), name or kind)]
    if kind.endswith(("_output", "_result")):
        return [("result", plain_text(item.get("output") or item.get("result")), name)]
    # Codex's own instructions, which have the role `developer`, describe the machine and are left out.
    return [(role, plain_text(item.get("content")), name)] if role and item["role"] != "developer" else []


FORMAT = Format("codex", "Codex CLI", recognises, gather=gather)
