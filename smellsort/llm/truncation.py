"""Notices that a server read only part of a prompt. Ollama does so in silence, and only its token count tells."""

import re
import string
import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from smellsort.llm.budget import prompt_tokens
from smellsort.llm.errors import ContextOverflowError
from smellsort.llm.replies import Message

_CJK = "\u3040-\u30ff\u4e00-\u9fff"
_MARKS = re.escape(string.punctuation)
# Tokenisers cut text into such pieces before they look anything up, so a piece is seldom less than a token.
_PIECE = re.compile(rf"[{_CJK}]{{1,3}}|[{_MARKS}]?[^{_MARKS}0-9\s{_CJK}]+|[0-9]{{1,3}}|[{_MARKS}]+")
_MIN_TOKENS_A_PIECE = 0.9
# Some gateways report a small, made-up count for every request.
_MIN_CREDIBLE_COUNT = 500
_CONTEXT_SIZES = [2**power for power in range(10, 21)]
_MAX_REMEMBERED = 2000


class TruncationWatch:
    """It remembers the counts of recent prompts, since a chat that has grown cannot have fewer tokens than before."""

    def __init__(self) -> None:
        self._counts: OrderedDict[int, int] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, body: dict[str, Any], completion: dict[str, Any]) -> None:
        count = int((completion.get("usage") or {}).get("prompt_tokens") or 0)
        is_ollama = completion.get("system_fingerprint") == "fp_ollama"
        if count < (1 if is_ollama else _MIN_CREDIBLE_COUNT):
            return
        messages = body["messages"]
        keys = _prefix_keys(body)
        estimate = prompt_tokens(messages)
        # Ollama cuts a prompt to the size of its context, or to half of it and two tokens more.
        is_at_limit = estimate > 1.05 * count and any(abs(count - size) <= 2 for size in _CONTEXT_SIZES)
        if is_at_limit or count < self._least_count(messages, keys):
            raise ContextOverflowError(
                f"The server read only {count:,} of the prompt's roughly {max(estimate, count + 1):,} tokens, and "
                "dropped the rest. Give the model a larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            )
        with self._lock:
            self._counts[keys[-1]] = count
            if len(self._counts) > _MAX_REMEMBERED:
                self._counts.popitem(last=False)

    def _least_count(self, messages: Sequence[Message], keys: Sequence[int]) -> float:
        least = 0.0
        for place, (message, key) in enumerate(zip(messages, keys, strict=True), 1):
            least += _MIN_TOKENS_A_PIECE * len(_PIECE.findall(message["content"]))
            if place < len(messages):
                least = max(least, _MIN_TOKENS_A_PIECE * self._counts.get(key, 0))
        return least


def _prefix_keys(body: dict[str, Any]) -> list[int]:
    """A key for the first message, one for the first two, and so on. Some servers count a schema as prompt."""
    keys = [hash((body["model"], str(body.get("response_format"))))]
    for message in body["messages"]:
        keys.append(hash((keys[-1], message["content"])))
    return keys[1:]
