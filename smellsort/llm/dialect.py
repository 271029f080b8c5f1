"""The wording of a request that one model accepts, learnt from what its server rejects."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal

from smellsort.llm.replies import Message, system

_OPTIONAL = ("temperature", "seed")


@dataclass(frozen=True, slots=True)
class Dialect:
    json_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    limit_name: str = "max_tokens"
    dropped: frozenset[str] = frozenset()
    # For a server that takes a `response_format` and then ignores it.
    repeats_schema: bool = False

    def word(self, request: dict[str, Any]) -> dict[str, Any]:
        """The body to send for a request, which holds any JSON schema under `schema`."""
        body = {name: value for name, value in request.items() if value is not None and name not in self.dropped}
        if "max_tokens" in body:
            body[self.limit_name] = body.pop("max_tokens")
        schema = body.pop("schema", None)
        if schema and self.json_mode == "json_schema":
            named = {"name": schema.get("title", "Answer"), "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if schema and (self.json_mode != "json_schema" or self.repeats_schema):
            body["messages"] = _with_instruction(body["messages"], schema_instruction(schema))
            if self.json_mode == "json_object":
                body["response_format"] = {"type": "json_object"}
        return body

    def plainer(self, body: dict[str, Any], complaint: str) -> "Dialect | None":
        """What to try after the server rejected `body`, if anything is left."""
        if "max_tokens" in body and "max_completion_tokens" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if named := {name for name in _OPTIONAL if name in body and name in complaint}:
            return replace(self, dropped=self.dropped | named)
        if "response_format" in body:
            return replace(self, json_mode="json_object" if self.json_mode == "json_schema" else "prompt")
        return None


def schema_instruction(schema: dict[str, Any]) -> str:
    return f"Answer with one JSON object and nothing else. It must fit this JSON schema:\n{json.dumps(schema)}"


def _with_instruction(messages: list[Message], instruction: str) -> list[Message]:
    # Many chat templates allow only one system message, at the start.
    if messages[0]["role"] == "system":
        return [system(f"{messages[0]['content']}\n\n{instruction}"), *messages[1:]]
    return [system(instruction), *messages]
