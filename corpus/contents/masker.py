"""Masks a conversation, and whatever quotes it: out of its context, a secret may not look like one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import orjson

from corpus.contents.records import MarkRecord, Record, as_text
from smellsort import chat
from smellsort.evidence import quotables
from smellsort.masking import MASK, find_secrets, mask, mask_home_folders


class Masker:
    def __init__(self, conversation: chat.Conversation) -> None:
        self._has_steps = any(turn.steps for turn in conversation.turns)
        self._masked: dict[str, str] = {}
        self._texts = {
            (turn.number, each.side, each.step): each.text for turn in conversation.turns for each in quotables(turn)
        }

    def text(self, text: str) -> str:
        """An agent's log names the user in nearly every path."""
        if text not in self._masked:
            self._masked[text] = mask_home_folders(mask(text)) if self._has_steps else mask(text)
        return self._masked[text]

    def turn(self, turn: chat.Turn) -> chat.Turn:
        steps = tuple(replace(step, content=self._content(step.content), meaning=None) for step in turn.steps)
        return chat.Turn(turn.number, self.text(turn.prompt), self.text(turn.reply), steps)

    def record(self, record: Record) -> Record:
        if "metadata" in record:
            record["metadata"] = {name: self.remark(value) for name, value in record["metadata"].items()}
        for turn in record["turns"]:
            turn["verdict_reason"] = self.remark(turn["verdict_reason"])
            for mark in turn["evidence"]:
                self._mask(mark, turn["turn"])
        for rating in record["ratings"]:
            for mark in rating["marks"]:
                self._mask(mark, rating["turn"])
        return record

    def excerpt(self, quote: str) -> str:
        for text in self._texts.values():
            if quote and (start := text.find(quote)) >= 0:
                return self.text(text)[start : start + len(quote)]
        return self.remark(quote)

    def remark(self, text: str) -> str:
        text = self.text(text)
        for secret in self._secrets if text else ():
            text = text.replace(secret, MASK * len(secret))
        return text

    @cached_property
    def _secrets(self) -> list[str]:
        texts = (text for text in self._texts.values() if text != self.text(text))
        found = {text[secret.start : secret.end] for text in texts for secret in find_secrets(text)}
        return sorted(found, key=lambda secret: (-len(secret), secret))

    def _content(self, content: str) -> str:
        """Escapes hide a secret from the patterns, so a step in JSON is masked text by text."""
        try:
            value = orjson.loads(content)
        except orjson.JSONDecodeError:
            return self.text(content)
        masked = with_texts(value, self.text)
        return self.text(content if masked == value else as_text(masked))

    def _mask(self, mark: MarkRecord, number: int) -> None:
        mark["note"] = self.remark(mark["note"])
        text = self._texts.get((number, mark["side"], mark.get("step")))  # type: ignore[arg-type]
        if mark["start"] is None or text is None:
            mark["quote"] = self.excerpt(mark["quote"])
        else:
            mark["quote"] = self.text(text)[mark["start"] : mark["end"]]


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to each text in it."""
    if isinstance(value, dict):
        return {key: with_texts(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [with_texts(part, change) for part in value]
    return change(value) if isinstance(value, str) else value
