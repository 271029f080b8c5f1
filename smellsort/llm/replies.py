"""What is sent to a model, what comes back, and where it is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypedDict

from smellsort.chat import Turn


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
    """`model` is the name that the server reports, which is often more exact than the one asked for."""

    text: str
    model: str
    finish_reason: str
    prompt_tokens: int
    completion_tokens: int

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    @property
    def is_refusal(self) -> bool:
        return self.finish_reason in ("refusal", "content_filter")

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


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
