"""What work is expected to cost, and the cap that stops it."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from smellsort.llm.errors import CapReachedError
from smellsort.llm.replies import Message
from smellsort.plurals import counted


def estimate_tokens(text: str) -> int:
    """Four bytes of UTF-8 a token. A rule of thumb, since each model has its own tokeniser."""
    return -(-len(text.encode(errors="replace")) // 4)


def prompt_tokens(messages: Iterable[Message]) -> int:
    return sum(estimate_tokens(message["content"]) + 4 for message in messages)


@dataclass(frozen=True, slots=True)
class Estimate:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @classmethod
    def of_call(cls, messages: Iterable[Message], completion_tokens: int) -> "Estimate":
        return cls(1, prompt_tokens(messages), completion_tokens)

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
        )

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(*(round(part * factor) for part in (self.calls, self.prompt_tokens, self.completion_tokens)))


class Budget:
    """Counts paid calls and tokens over any number of clients and threads. Resumed work passes in what it has spent.

    The cap on calls is never passed. That on tokens can be passed by the replies that are under way when it is reached.
    """

    def __init__(
        self, *, max_calls: int | None = None, max_tokens: int | None = None, calls: int = 0, tokens: int = 0
    ) -> None:
        self.max_calls, self.max_tokens = max_calls, max_tokens
        self.calls, self.tokens = calls, tokens
        self._lock = threading.Lock()

    @contextmanager
    def reserve(self, tokens: int) -> Iterator[None]:
        """Holds one call and its prompt against the cap. A call that fails is not counted."""
        with self._lock:
            if self.max_calls is not None and self.calls >= self.max_calls:
                raise CapReachedError(f"Stopped at the cap of {counted(self.max_calls, 'model call')}.")
            if self.max_tokens is not None and self.tokens + tokens > self.max_tokens:
                raise CapReachedError(f"Stopped at the cap of {counted(self.max_tokens, 'token')}.")
            self.calls += 1
            self.tokens += tokens
        try:
            yield
        except BaseException:
            self._add(calls=-1)
            raise
        finally:
            self._add(tokens=-tokens)

    def spend(self, tokens: int) -> None:
        self._add(tokens=tokens)

    def _add(self, calls: int = 0, tokens: int = 0) -> None:
        with self._lock:
            self.calls += calls
            self.tokens += tokens
