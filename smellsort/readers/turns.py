"""From a format's messages to a conversation."""

import hashlib
import re
from collections.abc import Iterable

from smellsort.chat import Conversation, Step, Turn
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.readers.limits import MAX_ID_CHARACTERS
from smellsort.readers.times import moment

# The role (user, assistant, system, call, result, or notice for a system step), the text, and a step's name.
Message = tuple[str, str, str]

_HASH_SUFFIX = re.compile(r"~[0-9a-f]{8}$")
_LINE_BREAKS = re.compile(r"[\x00-\x1f\x7f]")


def conversation(
    key: object,
    messages: Iterable[Message],
    *,
    model: object = "",
    language: object = "",
    started_at: object = None,
) -> Conversation:
    system, turns, opens_with_reply = _turns(messages)
    if not any(turn.prompt or turn.reply for turn in turns):
        raise InputError("The conversation has no messages with text.")
    name = _label(key) or text_hash(system, turns)
    if len(name) > MAX_ID_CHARACTERS and len(_HASH_SUFFIX.sub("", name)) > MAX_ID_CHARACTERS:
        raise InputError(f"The id is longer than {MAX_ID_CHARACTERS} characters.")
    model, language = _label(model)[:100], _label(language)[:40]
    return Conversation(name, turns, model, system, language, moment(started_at), opens_with_reply)


def text_hash(system: str, turns: Iterable[Turn]) -> str:
    """Equal for equal text. No stored text holds NUL, so it can stand between the parts."""
    parts = [system]
    for turn in turns:
        parts += (turn.prompt, turn.reply, str(len(turn.steps)))
        for step in turn.steps:
            parts += (step.kind, step.name, step.content)
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _label(value: object) -> str:
    if isinstance(value, str):
        return value.strip() if value.isprintable() else _LINE_BREAKS.sub(" ", storable(value)).strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, int) else ""


def _turns(messages: Iterable[Message]) -> tuple[str, tuple[Turn, ...], bool]:
    system: list[str] = []
    drafts: list[tuple[list[str], list[str], list[Step]]] = []
    is_answered = True
    for role, text, name in messages:
        if role == "system" and not drafts:
            system.append(text)
            continue
        if not drafts or (role == "user" and is_answered):
            drafts.append(([], [], []))
            prompt, reply, steps = drafts[-1]
            is_answered = False
        if role == "user":
            prompt.append(text)
        elif role == "assistant":
            reply.append(text)
            is_answered = True
        elif role == "call" or role == "result":
            steps.append(Step("call" if role == "call" else "result", storable(name), storable(text)))
            is_answered = True
        else:
            steps.append(Step("system", storable(name), storable(text)))
    turns = [Turn(n, _join(prompt), _join(reply), tuple(steps)) for n, (prompt, reply, steps) in enumerate(drafts, 1)]
    return _join(system), tuple(turns), bool(drafts) and not drafts[0][0]


def _join(texts: list[str]) -> str:
    return storable(texts[0] if len(texts) == 1 else "\n\n".join(filter(None, texts)))
