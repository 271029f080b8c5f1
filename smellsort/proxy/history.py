"""A request's messages as a chat. Assistants send their own text under the user's role, and nobody typed that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.readers.formats.cline import typed_words
from smellsort.readers.messages import listed_messages, plain_text
from smellsort.readers.turns import conversation

_NOTICE = re.compile(r"<(system-reminder|environment_details|environment_context)>.*?</\1>", re.DOTALL)
# Aider adds the rules of its edit format to the newest message alone.
_AIDER_REMINDER = re.compile(
    r"\n\n(?:# \*SEARCH/REPLACE block\* Rules:|# File editing rules:|# V4A Diff Format Rules:"
    r"|To suggest changes to a file you MUST).*",
    re.DOTALL,
)
_AIDER_END_OF_EXAMPLES = "I switched to a new code base."
# Aider answers these itself, and moves them from request to request.
_AIDER_ASIDES = (
    _AIDER_END_OF_EXAMPLES,
    "I have *added these files to the chat*",
    "I am not sharing any files",
    "Don't try and edit any existing code",
    "Here are summaries of some files",
    "Here are some READ ONLY files",
    "I committed the changes with git hash",
    "I updated the files.",
    "I edited the files myself.",
    "I ran this command:",
)
# The model answers these, within the turn.
_AIDER_RETRIES = re.compile(
    r"# Fix any errors below|# \d+ SEARCH/REPLACE blocks? failed|I added these files to the chat:|UnifiedDiffNoMatch"
)
_AIDER_CHORES = ("You are an expert software engineer that generates concise", "*Briefly* summarize this partial")


@dataclass(frozen=True)
class History:
    """`typed_at` is the place of the last message that a person typed. `context` is the assistant's own material."""

    chat: Conversation
    typed_at: int
    context: str
    uses_tools: bool

    @property
    def is_mid_turn(self) -> bool:
        """True for a later step of a tool loop."""
        last = self.chat.turns[-1]
        return bool(last.reply) or any(step.kind != "system" for step in last.steps)


def history_of(body: dict[str, Any], reply: dict[str, Any] | None = None) -> History | None:
    """None if no person typed any of it. `reply` is the message that answers the request."""
    messages = [*body["messages"], *filter(None, [reply])]
    texts = [plain_text(message.get("content")) for message in messages]
    if not texts or texts[0].startswith(_AIDER_CHORES):
        return None
    # Cline and its kin write their tool calls as text, and get the results as the user's messages.
    has_text_tools = any("<environment_details>" in text for text in texts)
    kept: list[dict[str, Any]] = []
    asides, typed_at = [], -1
    for at in _places(messages, texts):
        if messages[at].get("role") != "user":
            kept.append(messages[at])
        elif texts[at].startswith(_AIDER_ASIDES):
            asides.append(texts[at])
        elif typed := _typed(texts[at], has_text_tools):
            kept.append({"role": "user", "content": typed})
            typed_at = at
        else:
            kept.append({"role": "notice", "content": texts[at]})
    if typed_at < 0:
        return None
    try:
        chat = conversation("", listed_messages(kept), model=body["model"])
    except InputError:
        return None
    return History(chat, typed_at, "\n\n".join([chat.system, *asides]), has_text_tools or bool(body.get("tools")))


def _places(messages: list[dict[str, Any]], texts: list[str]) -> Iterator[int]:
    """Without Aider's examples, its answers to itself, and the reminder that it may send last."""
    start = next((at for at, text in enumerate(texts) if text.startswith(_AIDER_END_OF_EXAMPLES)), 0)
    for at, message in enumerate(messages):
        role = message.get("role")
        if role in ("system", "developer"):
            is_kept = not _AIDER_REMINDER.match(f"\n\n{texts[at]}")
        else:
            is_kept = at >= start and not (role == "assistant" and at and texts[at - 1].startswith(_AIDER_ASIDES))
        if is_kept:
            yield at


def _typed(text: str, has_text_tools: bool) -> str:
    if has_text_tools and ("<environment_details>" in text or typed_words(text)):
        return "\n\n".join(typed_words(text))
    return "" if _AIDER_RETRIES.match(text) else _AIDER_REMINDER.sub("", _NOTICE.sub("", text)).strip()
