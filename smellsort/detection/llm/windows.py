"""Cutting a session into requests that fit a model's context, without leaving any turn unread."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from smellsort.chat import Turn


@dataclass(frozen=True, slots=True)
class Window:
    """`judged` is whole turns, or one part of one. `is_shortened` says that some earlier text did not fit."""

    judged: tuple[Turn, ...]
    context: tuple[Turn, ...]
    is_shortened: bool
    part: str = ""

    def as_json(self) -> str:
        chat: dict[str, Any] = {"context": list(map(_shown, self.context)), "judge": list(map(_shown, self.judged))}
        if self.is_shortened:
            chat["note"] = "Some earlier turns or replies are left out for length. Do not guess at them."
        if self.part:
            chat["part"] = self.part
        return json.dumps(chat, ensure_ascii=False)


def windows(turns: Sequence[Turn], size: int, *, start: int = 0, one_by_one: bool = False) -> Iterator[Window]:
    """Windows of about `size` characters over `turns[start:]`. If not all fit in one, half of each is for context."""
    room = size if sum(map(_length, turns)) <= size else size // 2
    while start < len(turns):
        end, used = start + 1, _length(turns[start])
        while not one_by_one and end < len(turns) and used + _length(turns[end]) <= room:
            used += _length(turns[end])
            end += 1
        context = _context(turns[:start], size - min(used, room))
        is_shortened = context != tuple(turns[:start])
        if used <= room:
            yield Window(tuple(turns[start:end]), context, is_shortened)
        else:
            parts = list(_parts(turns[start], room))
            yield from (Window((part,), context, True, f"{n} of {len(parts)}") for n, part in enumerate(parts, 1))
        start = end


def _context(earlier: Sequence[Turn], room: int) -> tuple[Turn, ...]:
    """The last turn, then the prompts from the first on, which hold the instructions, then the newest replies."""
    kept: dict[int, Turn] = {}
    prompts = [Turn(turn.number, turn.prompt, "") for turn in earlier]
    for turn in (*earlier[-1:], *prompts, *reversed(earlier)):
        growth = _length(turn) - (_length(kept[turn.number]) if turn.number in kept else 0)
        if 0 < growth <= room:
            kept[turn.number] = turn
            room -= growth
    return tuple(kept[number] for number in sorted(kept))


def _parts(turn: Turn, room: int) -> Iterator[Turn]:
    """Each part of the reply comes with the prompt, or with as much of its end as fits."""
    half = room // 2
    if len(turn.prompt) > half:
        yield from (Turn(turn.number, turn.prompt[at : at + room], "") for at in range(0, len(turn.prompt), room))
    prompt = turn.prompt[-half:]
    step = room - len(prompt)
    yield from (Turn(turn.number, prompt, turn.reply[at : at + step]) for at in range(0, max(len(turn.reply), 1), step))


def _length(turn: Turn) -> int:
    return len(turn.prompt) + len(turn.reply) + 40


def _shown(turn: Turn) -> dict[str, Any]:
    return {"turn": turn.number, "prompt": turn.prompt, "reply": turn.reply}
