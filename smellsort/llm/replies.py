"""What is sent to a model, what comes back, and where it is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypedDict

from smellsort.chat import Turn

# The finish reasons with which OpenRouter and DeepSeek report a fault.
FAULTS = ("error", "insufficient_system_resource")
_END_OF_REASONING = "</think>"


class Message(TypedDict):
    role: str
    content: str


def system(content: str) -> Message:
    return {"role": "system", "content": content}


def user(content: str) -> Message:
    return {"role": "user", "content": content}


def assistant(content: str) -> Message:
    return {"role": "assistant", "content": content}


def as_transcript(messages: Iterable[Message]) -> str:
    """A chat as material for another model to read."""
    parts = (f"<{message['role']}>\n{message['content']}\n</{message['role']}>" for message in messages)
    return "\n".join(["<conversation>", *parts, "</conversation>"])


def as_turns(messages: Iterable[Message]) -> list[Turn]:
    """Each message of the user opens a turn. System messages are left out."""
    turns: list[Turn] = []
    for message in messages:
        if message["role"] == "user":
            turns.append(Turn(len(turns) + 1, message["content"], ""))
        elif message["role"] == "assistant":
            last = turns.pop() if turns else Turn(1, "", "")
            turns.append(replace(last, reply="\n\n".join(filter(None, [last.reply, message["content"]]))))
    return turns


@dataclass(frozen=True, slots=True)
class Reply:
    """`model` is the name that the server reports, which is often more exact than the one asked for.

    `settings` are those of the request as it was sent.
    """

    text: str
    model: str
    finish_reason: str
    prompt_tokens: int
    completion_tokens: int
    settings: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    @property
    def is_refusal(self) -> bool:
        return self.finish_reason.startswith(("refusal", "content_filter"))

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


def settings_of(body: dict[str, Any]) -> dict[str, Any]:
    """A request's fields without its text. Of a response format only the type is kept."""
    settings = {name: value for name, value in body.items() if name != "messages"}
    if isinstance(settings.get("response_format"), dict):
        settings["response_format"] = settings["response_format"].get("type")
    return settings


def without_reasoning(text: str) -> str:
    """vLLM and SGLang leave a model's reasoning in its reply, and a chat template may have supplied the opening tag."""
    before, closed, after = text.partition(_END_OF_REASONING)
    if before.lstrip().startswith("<think>"):
        return after.lstrip()
    is_quoted = "<think>" in before or before.count("`") % 2 or before.endswith(("'", '"')) or before.startswith('{"')
    return after.lstrip() if closed and not is_quoted else text


@dataclass(frozen=True, slots=True)
class Exchange:
    """One paid call. `request` is the body as it was sent, and `key` is the same whenever the same is asked."""

    key: str
    endpoint: str
    purpose: str
    request: dict[str, Any]
    reply: Reply


class ReplyStore(Protocol):
    """Keeps replies so that resumed work does not pay twice. `map_concurrently` uses it on the calling thread only."""

    def get(self, key: str) -> Reply | None: ...

    def put(self, exchange: Exchange) -> None: ...

    def retire(self, keys: Sequence[str]) -> None:
        """Keep these on record but stop serving them: they led nowhere, and a later try should ask afresh."""


class MemoryStore:
    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self._served: dict[str, Reply] = {}

    def get(self, key: str) -> Reply | None:
        return self._served.get(key)

    def put(self, exchange: Exchange) -> None:
        self.exchanges.append(exchange)
        self._served[exchange.key] = exchange.reply

    def retire(self, keys: Sequence[str]) -> None:
        for key in keys:
            self._served.pop(key, None)
