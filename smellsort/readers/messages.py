"""Roles and content blocks, as the formats that list `{role, content}` messages share them."""

import json
import re
from collections.abc import Iterator

from smellsort.errors import InputError
from smellsort.readers.records import Fields, fields, objects
from smellsort.readers.turns import Message
from smellsort.tables.columns import folded

_SPELLINGS = {
    "user": "user human prompter customer person me you question prompt q u usr",
    "assistant": "assistant gpt chatgpt bing bard ai bot chatbot model llm agent claude gemini copilot answer reply "
    "response a",
    "system": "system developer",
    "call": "functioncall toolcall tooluse",
    "result": "tool function observation ipython toolresult toolresponse functionresponse functionresult",
}
ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_STEPS = {"call": "call", "result": "result", "system": "notice"}
_UNSEEN_BLOCKS = {"thinking", "redacted_thinking", "reasoning", "token_budget"}


def role_of(name: object) -> str | None:
    return ROLES.get(name) or ROLES.get(folded(name)) if isinstance(name, str) else None


def listed_messages(items: object, role_key: str = "role", text_key: str = "content") -> list[Message]:
    if not isinstance(items, list):
        raise InputError("The record has no list of messages.")
    messages: list[Message] = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise InputError(f"Message {number} is not an object.")
        role, text = item.get(role_key), item.get(text_key)
        if (role == "user" or role == "assistant") and type(text) is str and len(item) == 2:
            messages.append((role, text, ""))
        elif isinstance(role, str):
            messages += _message(item, role, text)
        else:
            raise InputError(f"Message {number} has no “{role_key}”.")
    if messages and not any(role in ("user", "assistant") for role, _, _ in messages):
        found = ", ".join(sorted({str(item[role_key])[:20] for item in items})[:5])
        raise InputError(f"No message is from the user or the assistant. The roles are: {found}.")
    return messages


def _message(item: Fields, spelling: str, content: object) -> Iterator[Message]:
    role, name = role_of(spelling), str(item.get("name") or "")
    if role not in ("user", "assistant"):
        role = _STEPS.get(str(item.get("step")), role)
        yield (role, plain_text(content), name) if role else ("notice", plain_text(content), spelling)
        return
    yield from block_messages(role, item.get("refusal") if content is None else content) or [(role, "", "")]
    for call in [*objects(item.get("tool_calls")), *objects([item.get("function_call")])]:
        function = fields(call.get("function")) or call
        yield "call", as_text(function.get("arguments")), str(function.get("name") or "")


def block_messages(role: str, content: object) -> list[Message]:
    """A message's text and the tool steps among its blocks. A tool's result is never a prompt."""
    if not isinstance(content, list | dict):
        return [] if content is None else [(role, as_text(content), "")]
    messages: list[Message] = []
    for block in content if isinstance(content, list) else [content]:
        kind = str(fields(block).get("type"))
        if kind.endswith("tool_use"):
            messages.append(("call", as_text(block.get("input")), str(block.get("name") or "")))
        elif kind.endswith("tool_result"):
            messages.append(("result", plain_text(block.get("content")), str(block.get("name") or "")))
        elif kind not in _UNSEEN_BLOCKS and (text := _block_text(block)):
            messages.append((role, text, ""))
    return messages


def plain_text(content: object) -> str:
    """The text of a string or of blocks, and the JSON of anything else."""
    if isinstance(content, dict) and "type" in content:
        content = [content]
    if isinstance(content, list) and all(isinstance(block, str) or "type" in fields(block) for block in content):
        return "\n\n".join(filter(None, map(_block_text, content)))
    return as_text(content)


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _block_text(block: object) -> str:
    if not isinstance(block, dict):
        return as_text(block)
    for key in ("text", "refusal"):
        if isinstance(block.get(key), str):
            return block[key]
    if isinstance(block.get("parts"), list):
        return "\n\n".join(filter(None, map(_block_text, block["parts"])))
    kind = str(block.get("type") or block.get("content_type") or "content")
    if kind == "text":
        return as_text(fields(block.get("text")).get("value"))
    name = fields(block.get("file")).get("filename") or block.get("filename") or block.get("title")
    return placeholder(next((word for word in ("image", "audio", "video", "file") if word in kind), kind), name)


def placeholder(kind: str, name: object = None) -> str:
    return f"[{kind[:40]}: {str(name)[:200]}]" if name else f"[{kind[:40]}]"


def fenced(code: str, language: object = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"^[ \t>]*(`{3,})", code, re.MULTILINE))])
    tag = re.sub(r"[^\w+#.-]", "", str(language or ""))
    return f"{fence}{tag}\n" + code.removesuffix("\n") + f"\n{fence}"
