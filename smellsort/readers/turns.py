"""From a format's messages to a conversation."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from smellsort.chat import Conversation, Step, Turn
from smellsort.encoding import storable
from smellsort.errors import InputError
from smellsort.readers.limits import MAX_ID_CHARACTERS, MAX_METADATA_CHARACTERS
from smellsort.readers.times import moment

# The role (user, assistant, system, call, result, or notice for a system step), the text, and a step's name.
Message = tuple[str, str, str]
# A step is given whole where the log tells more of it than a name and a text.
Part = Message | Step

_HASH_SUFFIX = re.compile(r"~[0-9a-f]{8}$")
_LINE_BREAKS = re.compile(r"[\x00-\x1f\x7f]")


def conversation(
    key: object,
    messages: Iterable[Part],
    *,
    model: object = "",
    language: object = "",
    started_at: object = None,
    metadata: Mapping[str, object] | None = None,
) -> Conversation:
    system, turns, opens_with_reply = _turns(messages)
    if not any(turn.prompt or turn.reply for turn in turns):
        raise InputError("The conversation has no messages with text.")
    name = _label(key) or text_hash(system, turns)
    if len(name) > MAX_ID_CHARACTERS and len(_HASH_SUFFIX.sub("", name)) > MAX_ID_CHARACTERS:
        raise InputError(f"The id is longer than {MAX_ID_CHARACTERS} characters.")
    model, language = _label(model)[:100], _label(language)[:40]
    return Conversation(
        name, turns, model, system, language, moment(started_at), opens_with_reply, labels(metadata or {})
    )


def labels(values: Mapping[str, object]) -> dict[str, str]:
    """Metadata as short lines of text, without the empty ones."""
    return {_label(name): text[:MAX_METADATA_CHARACTERS] for name, value in values.items() if (text := _label(value))}


def turn_numbers(roles: Iterable[str]) -> Iterator[int]:
    """The turn that each message of a plain chat lies in. A system prompt lies in turn 0."""
    number, is_answered = 0, False
    for role in roles:
        if (role != "system" and not number) or (is_answered and role == "user"):
            number, is_answered = number + 1, False
        is_answered |= role not in ("user", "system")
        yield number


def role_in(part: Part) -> str:
    return part.kind if isinstance(part, Step) else part[0]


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


@dataclass(slots=True)
class _Draft:
    prompt: list[str] = field(default_factory=list)
    reply: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    reply_length: int = 0
    is_answered: bool = False

    def add_step(self, step: Step) -> None:
        name, content, call_id, agent = map(storable, (step.name, step.content, step.call_id, step.agent))
        meaning = step.meaning and step.meaning.with_texts(storable)
        # A log has a step for every few kilobytes, and `replace` takes several times as long as this.
        self.steps.append(
            Step(step.kind, name, content, step.at or self.reply_length, call_id, agent, step.outcome, meaning)
        )
        self.is_answered |= step.kind != "system"

    def add_reply(self, text: str) -> None:
        self.reply.append(text)
        if text:
            self.reply_length += len(text) + (len("\n\n") if self.reply_length else 0)
        self.is_answered = True


def _turns(parts: Iterable[Part]) -> tuple[str, tuple[Turn, ...], bool]:
    system: list[str] = []
    drafts: list[_Draft] = []
    awaiting_result: dict[str, _Draft] = {}
    for part in parts:
        if not isinstance(part, Step) and part[0] == "system" and not drafts:
            system.append(part[1])
            continue
        if not drafts or (drafts[-1].is_answered and role_in(part) == "user"):
            drafts.append(_Draft())
        draft = drafts[-1]
        if isinstance(part, Step):
            if part.kind == "call" and part.call_id:
                awaiting_result[part.call_id] = draft
            elif part.kind == "result":
                # A person may type while a tool runs. Its result still belongs to the turn that called it.
                draft = awaiting_result.pop(part.call_id, draft)
            draft.add_step(part)
            continue
        role, text, name = part
        if role == "user":
            draft.prompt.append(text)
        elif role == "assistant":
            draft.add_reply(text)
        else:
            draft.add_step(Step("call" if role == "call" else "result" if role == "result" else "system", name, text))
    turns = [Turn(n, _join(draft.prompt), _join(draft.reply), tuple(draft.steps)) for n, draft in enumerate(drafts, 1)]
    return _join(system), tuple(turns), bool(drafts) and not drafts[0].prompt


def _join(texts: list[str]) -> str:
    return storable(texts[0] if len(texts) == 1 else "\n\n".join(filter(None, texts)))
