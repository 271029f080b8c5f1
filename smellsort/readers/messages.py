"""Roles and content blocks, as the formats that list `{role, content}` messages share them."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from smellsort.chat import Outcome, Step
from smellsort.errors import InputError
from smellsort.readers.records import Fields, fields, first_text, first_value, objects
from smellsort.readers.turns import Part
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
_STEPS = ("call", "result", "system")
# `json.dumps` with options would build an encoder for each call.
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
_UNSEEN_BLOCKS = {"thinking", "redacted_thinking", "reasoning", "token_budget", "step-start"}
_STEP_FACTS = ("at", "call_id", "agent", "outcome", "meaning")


def role_of(name: object) -> str | None:
    return ROLES.get(name) or ROLES.get(folded(name)) if isinstance(name, str) else None


def listed_messages(items: object, role_key: str = "role", text_key: str = "content") -> list[Part]:
    if not isinstance(items, list):
        raise InputError("The record has no list of messages.")
    messages: list[Part] = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise InputError(f"Message {number} is not an object.")
        role, text = item.get(role_key), item.get(text_key)
        if (role == "user" or role == "assistant") and type(text) is str and len(item) == 2:
            messages.append((role, text, ""))
        elif isinstance(role, str):
            messages += _message(item, role, item.get("parts") if text is None else text)
        elif step := item_step(item):
            messages.append(step)
        elif item.get("type") != "reasoning":
            raise InputError(f"Message {number} has no “{role_key}”.")
    if messages and not any(role_of(item.get(role_key)) in ("user", "assistant") for item in items):
        found = ", ".join(sorted({str(item.get(role_key))[:20] for item in items})[:5])
        raise InputError(f"No message is from the user or the assistant. The roles are: {found}.")
    return messages


def _message(item: Fields, spelling: str, content: object) -> Iterator[Part]:
    role, name = role_of(spelling), first_text(item, "name")
    if role in ("user", "assistant"):
        yield from block_messages(role, item.get("refusal") if content is None else content) or [(role, "", "")]
        for call in [*objects(item.get("tool_calls")), *objects([item.get("function_call")])]:
            function = fields(call.get("function")) or call
            arguments = as_text(function.get("arguments"))
            yield Step("call", first_text(function, "name"), arguments, call_id=first_text(call, "id"))
    elif item.get("step") in _STEPS:
        facts = {key: item[key] for key in _STEP_FACTS if key in item}
        yield _step_adapter().validate_python(
            {"kind": item["step"], "name": name, "content": plain_text(content), **facts}
        )
    elif role == "result":
        results = [step for block in objects(content) for step in _block_steps(block)]
        yield from results or [Step("result", name, plain_text(content), call_id=first_text(item, "tool_call_id"))]
    else:
        yield (role, plain_text(content), name) if role else ("notice", plain_text(content), spelling)


@cache
def _step_adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Step)


def item_step(item: Fields) -> Step | None:
    """A call or a result among the items of OpenAI's Responses API, which have no role."""
    kind, call_id = str(item.get("type")), first_text(item, "call_id")
    name = first_text(item, "name") or first_text(fields(item.get("function")), "name")
    if kind.endswith("_call"):
        given = as_text(item.get("arguments") or item.get("input") or item.get("action"))
        # The provider's own tools send no result, so they must not wait for the next one.
        return Step("call", name or kind, given, call_id=call_id or (kind if kind == "web_search_call" else ""))
    if kind.endswith(("_output", "_result")):
        return Step("result", name, plain_text(item.get("output") or item.get("result")), call_id=call_id)
    return None


def block_messages(role: str, content: object) -> list[Part]:
    """A message's text and the tool steps among its blocks. A tool's result is never a prompt."""
    if not isinstance(content, list | dict):
        return [] if content is None else [(role, as_text(content), "")]
    messages: list[Part] = []
    for block in content if isinstance(content, list) else [content]:
        if steps := _block_steps(fields(block)):
            messages += steps
        elif not is_reasoning(block) and (text := _block_text(block)):
            messages.append((role, text, ""))
    return messages


def is_reasoning(block: object) -> bool:
    return str(fields(block).get("type")) in _UNSEEN_BLOCKS or fields(block).get("thought") is True


def _block_steps(block: Fields) -> list[Step]:
    """The tool blocks of Anthropic, Google, OpenTelemetry and Vercel's AI SDK."""
    kind = str(block.get("type")).replace("-", "_")
    for key, own_kind in (("functionCall", "tool_call"), ("functionResponse", "tool_result"), ("toolInvocation", kind)):
        if key in block:
            block, kind = fields(block[key]), own_kind
    if "tool" not in kind:
        return []
    name, call_id = first_text(block, "name", "toolName"), first_text(block, "tool_use_id", "toolCallId", "id")
    given = as_text(first_value(block, "input", "arguments", "args"))
    output = first_value(block, "content", "output", "result", "response", "errorText")
    outcome: Outcome = "failed" if block.get("is_error") or "errorText" in block else ""
    if kind.endswith(("tool_result", "tool_call_response")):
        return [Step("result", name, plain_text(output), call_id=call_id, outcome=outcome)]
    if kind.endswith(("tool_use", "tool_call")):
        return [Step("call", name, given, call_id=call_id)]
    if "toolCallId" not in block:
        return []
    call = Step("call", name or kind.removeprefix("tool_"), given, call_id=call_id)
    return (
        [call] if output is None else [call, Step("result", "", plain_text(output), call_id=call_id, outcome=outcome)]
    )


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
    return _as_json(value)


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
        return as_text(fields(block.get("text")).get("value") or block.get("content"))
    name = fields(block.get("file")).get("filename") or block.get("filename") or block.get("title")
    return placeholder(next((word for word in ("image", "audio", "video", "file") if word in kind), kind), name)


def placeholder(kind: str, name: object = None) -> str:
    return f"[{kind[:40]}: {str(name)[:200]}]" if name else f"[{kind[:40]}]"


def fenced(code: str, language: object = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"^[ \t>]*(`{3,})", code, re.MULTILINE))])
    tag = re.sub(r"[^\w+#.-]", "", str(language or ""))
    return f"{fence}{tag}\n" + code.removesuffix("\n") + f"\n{fence}"
