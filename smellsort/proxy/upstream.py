"""Requests to the endpoint behind the proxy. Its answers are kept as bytes, so that they can be passed on unchanged."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

import openai

from smellsort.llm.completions import text_of_content
from smellsort.llm.connection import Connection
from smellsort.llm.replies import FAULTS, without_reasoning

_OWN_HEADERS = {"connection", "content-encoding", "content-length", "date", "server", "set-cookie", "transfer-encoding"}
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Answer:
    """An HTTP answer whose body may still be arriving. What is known of its completion grows as it is read."""

    status: int
    headers: dict[str, str]
    pieces: Iterator[bytes]
    content: str = ""
    calls: dict[int, dict[str, Any]] = field(default_factory=dict)
    finish_reason: str = ""
    has_fault: bool = False
    _held: list[bytes] = field(default_factory=list)
    _unread: bytes = b""

    @classmethod
    def of_json(cls, document: object, status: int = 200) -> "Answer":
        return cls(status, {"content-type": "application/json"}, iter([json.dumps(document).encode()]))

    @classmethod
    def of_error(cls, status: int, message: str) -> "Answer":
        return cls.of_json({"error": {"message": message, "type": "smellsort_proxy_error", "code": status}}, status)

    @property
    def is_stream(self) -> bool:
        return "event-stream" in self.headers.get("content-type", "")

    @property
    def is_reply(self) -> bool:
        return self.status == 200 and not self.has_fault and bool(self.content or self.calls)

    @property
    def text(self) -> str:
        return without_reasoning(self.content)

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    @property
    def message(self) -> dict[str, Any]:
        return {"role": "assistant", "content": self.text, "tool_calls": list(self.calls.values())}

    def hold(self) -> None:
        """Reads all of it without passing it on, or only up to its first tool call."""
        for piece in self.pieces:
            self._held.append(piece)
            self._take(piece)
            if self.calls:
                return
        self._end()

    def body(self) -> Iterator[bytes]:
        yield from self._held
        for piece in self.pieces:
            self._take(piece)
            yield piece
        self._end()

    def _take(self, piece: bytes) -> None:
        self._unread += piece
        if self.is_stream:
            *lines, self._unread = self._unread.split(b"\n")
            for line in (line for line in lines if line.startswith(b"data:")):
                self._read(line.removeprefix(b"data:"), "delta")

    def _end(self) -> None:
        self._read(self._unread.removeprefix(b"data:"), "delta" if self.is_stream else "message")
        self._unread = b""

    def _read(self, data: bytes, key: str) -> None:
        # What cannot be read here still reaches the client, which may know better.
        with suppress(*_UNREADABLE):
            event = json.loads(data)
            self.has_fault |= bool(event.get("error"))
            for choice in (choice for choice in event["choices"] if not choice.get("index")):
                self.finish_reason = choice.get("finish_reason") or self.finish_reason
                self.has_fault |= self.finish_reason in FAULTS
                self.content += text_of_content(choice[key].get("content"))
                legacy = [{"function": call} for call in filter(None, [choice[key].get("function_call")])]
                for place, part in enumerate(choice[key].get("tool_calls") or legacy):
                    self._add_to_call(part.get("index", place), part)

    def _add_to_call(self, index: int, part: dict[str, Any]) -> None:
        call = self.calls.setdefault(index, {"id": part.get("id"), "function": {"name": "", "arguments": ""}})
        for name in ("name", "arguments"):
            call["function"][name] += (part.get("function") or {}).get(name) or ""


def complete(connection: Connection, body: dict[str, Any]) -> Answer:
    create = connection.sdk.chat.completions.with_streaming_response.create
    whole = dict(connection.endpoint.extra_body) | body
    return _answer(connection, lambda: create(model=body["model"], messages=body["messages"], extra_body=whole))


def list_models(connection: Connection) -> Answer:
    return _answer(connection, connection.sdk.models.with_streaming_response.list)


def of_text(text: str, body: dict[str, Any], identity: str) -> Answer:
    """A reply that the proxy gives itself, in the form that the request asked for."""
    head = {"id": f"chatcmpl-{identity[:24]}", "created": int(time.time()), "model": body["model"]}
    message = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    if not body.get("stream"):
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        return Answer.of_json(head | {"object": "chat.completion", "choices": choices, "usage": usage})
    chunks = [
        head | {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
        for delta, reason in ((message, None), ({}, "stop"))
    ]
    events = (f"data: {data}\n\n".encode() for data in (*map(json.dumps, chunks), "[DONE]"))
    return Answer(200, {"content-type": "text/event-stream"}, events)


def _answer(connection: Connection, request: Callable[[], AbstractContextManager[Any]]) -> Answer:
    endpoint, closing = connection.endpoint, ExitStack()
    try:
        response = closing.enter_context(request())
    except openai.APIStatusError as error:
        body = endpoint.without_key(error.response.text).encode()
        return Answer(error.status_code, _passed_on(error.response.headers.items()), iter([body]))
    except openai.APITimeoutError:
        return Answer.of_error(504, f"Endpoint {endpoint.name} gave no answer within {endpoint.timeout:g} seconds.")
    except openai.APIConnectionError:
        return Answer.of_error(502, f"Endpoint {endpoint.name} at {endpoint.address} cannot be reached.")

    def pieces() -> Iterator[bytes]:
        with closing:
            try:
                yield from response.iter_bytes()
            except Exception as error:
                raise ConnectionError(f"Endpoint {endpoint.name} broke off its answer.") from error

    return Answer(response.status_code, _passed_on(response.headers.items()), pieces())


def _passed_on(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    # A page in the user's browser must not be allowed to read the proxy's answers.
    lowered = ((name.lower(), value) for name, value in headers)
    return {name: value for name, value in lowered if name not in _OWN_HEADERS and "access-control" not in name}
