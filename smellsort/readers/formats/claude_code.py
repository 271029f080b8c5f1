"""Claude Code's logs: a file a chat, a line an event. Prompts are kept in the order typed, across rewinds."""

import re
from collections.abc import Iterable, Iterator

from smellsort.readers.messages import block_messages
from smellsort.readers.records import WHOLE_FILE, Fields, Format, Found, Record, attempt, fields
from smellsort.readers.turns import Message, conversation

_BOOKKEEPING = {"file-history-snapshot": "messageId", "summary": "leafUuid", "queue-operation": "operation"}
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_NOT_A_PROMPT = re.compile(
    r"\s*(?:<(?:command-(?:name|message|args)|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification"
    r"|user-memory-input|user-prompt-submit-hook)>|\[Request interrupted by user|Caveat: The messages below were gen)"
)
_ADDED_CONTEXT = re.compile(
    r"\s*<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>.*?</\1>\s*", re.DOTALL
)


def recognises(record: Fields) -> bool:
    is_event = "type" in record and ("parentUuid" in record or ("sessionId" in record and "uuid" in record))
    return is_event or _BOOKKEEPING.get(str(record.get("type"))) in record


def gather(records: Iterable[Record]) -> Iterator[Found]:
    messages: list[Message] = []
    key = model = started_at = None
    seen: set[str] = set()
    for _, line in records:
        role, message, uuid = line.get("type"), fields(line.get("message")), str(line.get("uuid") or "")
        if role not in ("user", "assistant") or any(map(line.get, _NOT_TYPED)) or uuid in seen:
            continue
        if line.get("parentUuid", "") is None and key not in (None, line.get("sessionId")):
            yield from _chat(key, messages, model, started_at)  # Logs that were joined into one file.
            messages, started_at = [], None
        seen.update(filter(None, [uuid]))
        # A resumed chat opens with lines of the one that it came from, so the last id is its own.
        key, started_at = line.get("sessionId") or key, started_at or line.get("timestamp")
        if message.get("model") != "<synthetic>":
            model = message.get("model") or model
            messages += _typed(block_messages(role, message.get("content")))
    yield from _chat(key, messages, model, started_at)


def _typed(messages: list[Message]) -> Iterator[Message]:
    for role, text, name in messages:
        if role == "user":
            while context := _ADDED_CONTEXT.match(text):
                text = text[context.end() :]
        if role in ("call", "result") or (text.strip() and not (role == "user" and _NOT_A_PROMPT.match(text))):
            yield role, text, name


def _chat(key: object, messages: list[Message], model: object, started_at: object) -> Iterator[Found]:
    if any(role in ("user", "assistant") for role, _, _ in messages):
        yield from attempt(WHOLE_FILE, lambda: [conversation(key, messages, model=model, started_at=started_at)])


FORMAT = Format("claude-code", "Claude Code", recognises, gather=gather)
