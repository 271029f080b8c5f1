"""Claude's data export."""

from collections.abc import Iterator

from smellsort.chat import Conversation
from smellsort.readers.branches import visible_branch
from smellsort.readers.messages import as_text, block_messages, fenced, placeholder, role_of
from smellsort.readers.records import Fields, Format, fields, objects
from smellsort.readers.times import moment
from smellsort.readers.turns import Part, conversation, role_in

_PARENT = "parent_message_uuid"


def convert(record: Fields) -> list[Conversation]:
    listed = objects(record["chat_messages"])
    nodes = {str(message.get("uuid")): message for message in listed}
    if any(message.get(_PARENT) for message in listed):
        listed = visible_branch(nodes, _PARENT, record.get("current_leaf_message_uuid"), _time)
    messages = (part for message in listed for part in _messages(message))
    return [conversation(record.get("uuid"), messages, model=record.get("model"), started_at=record.get("created_at"))]


def _time(message: Fields) -> float:
    written = moment(message.get("created_at"))
    return written.timestamp() if written else 0


def _messages(message: Fields) -> Iterator[Part]:
    role = role_of(message.get("sender")) or "notice"
    content = message.get("content")
    parts = block_messages(
        role, [_artifact(block) or block for block in content] if isinstance(content, list) else content
    )
    yield from parts
    if not any(role_in(part) == role for part in parts):
        yield role, as_text(message.get("text")), ""
    attachments = objects(message.get("attachments"))
    for file in attachments:
        yield role, placeholder("file", file.get("file_name")), ""
        if file.get("extracted_content"):
            yield role, fenced(as_text(file["extracted_content"])), ""
    named = [file.get("file_name") for file in attachments]
    for file in objects(message.get("files_v2") or message.get("files")):
        if file.get("file_name") not in named:
            yield role, placeholder("file", file.get("file_name")), ""


def _artifact(block: object) -> str:
    """The code of an artifact or a written file, which the user sees as part of the reply."""
    call = fields(block)
    given, name = fields(call.get("input")), str(call.get("name"))
    if call.get("type") != "tool_use" or not ("artifact" in name or name == "create_file"):
        return ""
    code = given.get("content") or given.get("new_str") or given.get("file_text")
    language = given.get("language") or {"text/html": "html", "application/vnd.ant.react": "jsx"}.get(
        str(given.get("type"))
    )
    return fenced(code, language) if isinstance(code, str) else ""


FORMAT = Format("claude", "Claude export", lambda record: "chat_messages" in record, convert)
