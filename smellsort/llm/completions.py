"""Reads a chat completion, which some servers also use to report a fault."""

from typing import Any

from smellsort.encoding import storable
from smellsort.llm.budget import estimate_tokens, prompt_tokens
from smellsort.llm.endpoints import Endpoint
from smellsort.llm.failures import TransientError, read_fault
from smellsort.llm.replies import FAULTS, Reply, settings_of


def read_completion(endpoint: Endpoint, completion: Any, body: dict[str, Any]) -> Reply:
    """The reply to the request `body`. Raises the error that the completion reports."""
    try:
        return _reply(endpoint, completion, body)
    except (OverflowError, ValueError, LookupError, TypeError, AttributeError):
        raise not_a_completion(endpoint) from None


def not_a_completion(endpoint: Endpoint) -> TransientError:
    where = f"Endpoint {endpoint.name} at {endpoint.address}"
    return TransientError(f"{where} answered with something that is not a chat completion.")


def text_of_content(content: Any) -> str:
    """A message's content is text, a list of parts, or null."""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content or ""


def _reply(endpoint: Endpoint, completion: dict[str, Any], body: dict[str, Any]) -> Reply:
    def safe(text: object) -> str:
        return endpoint.without_key(storable(str(text)))

    if fault := completion.get("error") or completion["choices"][0].get("error"):
        raise read_fault(endpoint, fault)
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    finish_reason = safe(choice.get("finish_reason") or "stop")
    if finish_reason in FAULTS:
        raise read_fault(endpoint, f"It broke off its reply, with the finish reason “{finish_reason}”.")
    # Gemini sends no message with a reply that it has filtered.
    message = choice.get("message") or {} if finish_reason.startswith("content_filter") else choice["message"]
    text = safe(message.get("refusal") or text_of_content(message.get("content")))
    read = int(usage.get("prompt_tokens") or prompt_tokens(body["messages"]))
    written = int(usage.get("completion_tokens") or estimate_tokens(text))
    return Reply(
        text=text,
        model=safe(completion.get("model") or body["model"]),
        finish_reason="refusal" if message.get("refusal") else finish_reason,
        prompt_tokens=read,
        # Gemini bills its thinking, and counts it in the total alone.
        completion_tokens=max(written, int(usage.get("total_tokens") or 0) - read),
        settings=settings_of(body),
    )
