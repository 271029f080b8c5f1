"""Cutting a session into requests that fit a model's context, without leaving any turn unread."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from smellsort.digest import Entry, shortened

_LINE = 160


@dataclass(frozen=True, slots=True)
class Shown:
    """A turn as the judge gets it."""

    number: int
    prompt: str
    course: tuple[Entry, ...] = ()

    def __len__(self) -> int:
        return len(self.prompt) + sum(map(_length, self.course)) + 40

    def in_outline(self) -> "Shown":
        """Its prose, and a line for each edit and command."""
        acts = (entry for entry in self.course if entry.kind in ("", "edit", "command"))
        return replace(self, course=tuple(replace(e, text=shortened(e.text, _LINE)) if e.kind else e for e in acts))

    def as_json(self) -> dict[str, Any]:
        head = {"turn": self.number, "prompt": self.prompt}
        if any(entry.kind for entry in self.course):
            return head | {"course": [entry.as_json() for entry in self.course]}
        return head | {"reply": "\n\n".join(entry.text for entry in self.course)}


@dataclass(frozen=True, slots=True)
class Window:
    """`judged` is whole turns, or one part of one. `is_shortened` says that some earlier text did not fit."""

    judged: tuple[Shown, ...]
    context: tuple[Shown, ...]
    is_shortened: bool
    part: str = ""
    instructions: str = ""

    def as_json(self) -> str:
        chat: dict[str, Any] = {"instructions": self.instructions} if self.instructions else {}
        chat |= {"context": list(map(Shown.as_json, self.context)), "judge": list(map(Shown.as_json, self.judged))}
        if self.is_shortened:
            chat["note"] = "Some earlier turns or replies are left out for length. Do not guess at them."
        if self.part:
            chat["part"] = self.part
        return json.dumps(chat, ensure_ascii=False)


def windows(
    turns: Sequence[Shown], size: int, *, start: int = 0, one_by_one: bool = False, instructions: str = ""
) -> Iterator[Window]:
    """Windows of about `size` characters over `turns[start:]`, a quarter of which the instructions may take."""
    kept = shortened(instructions, size // 4)
    for window in _windows(turns, size - len(kept), start, one_by_one):
        yield replace(window, instructions=kept, is_shortened=window.is_shortened or kept != instructions)


def _windows(turns: Sequence[Shown], size: int, start: int, one_by_one: bool) -> Iterator[Window]:
    """If not all turns fit in one window, half of each is for context."""
    room = size if sum(map(len, turns)) <= size else size // 2
    while start < len(turns):
        end, used = start + 1, len(turns[start])
        while not one_by_one and end < len(turns) and used + len(turns[end]) <= room:
            used += len(turns[end])
            end += 1
        if used <= room:
            context = _context(turns[:start], size - used)
            yield Window(tuple(turns[start:end]), context, context != tuple(turns[:start]))
        else:
            yield from _in_parts(turns[start], turns[:start], size, room)
        start = end


def _in_parts(turn: Shown, earlier: Sequence[Shown], size: int, room: int) -> Iterator[Window]:
    """A later part comes with an outline of the turn's earlier steps, which it may offend against."""
    parts = list(_parts(turn, room))
    before: list[Entry] = []
    for place, part in enumerate(parts, 1):
        so_far = Shown(turn.number, "", _last(before, (size - room) // 2))
        own = (so_far,) if so_far.course else ()
        context = _context(earlier, size - room - sum(map(len, own)))
        yield Window((part,), (*context, *own), True, f"{place} of {len(parts)}")
        before += (entry for entry in part.in_outline().course if entry.kind)


def _last(entries: Sequence[Entry], room: int) -> tuple[Entry, ...]:
    start = len(entries)
    while start and (room := room - _length(entries[start - 1])) >= 0:
        start -= 1
    return tuple(entries[start:])


def _context(earlier: Sequence[Shown], room: int) -> tuple[Shown, ...]:
    """The last turn, then the prompts from the first on, which hold the instructions, then the newest replies."""
    kept: dict[int, Shown] = {}
    prompts = [Shown(turn.number, turn.prompt) for turn in earlier]
    outlines = [turn.in_outline() for turn in earlier]
    for turn in (*outlines[-1:], *prompts, *reversed(outlines), *reversed(earlier)):
        growth = len(turn) - len(kept.get(turn.number, ()))
        if 0 <= growth <= room:
            kept[turn.number] = turn
            room -= growth
    return tuple(kept[number] for number in sorted(kept))


def _parts(turn: Shown, room: int) -> Iterator[Shown]:
    """Each part of the course comes with the prompt, or with as much of its end as fits."""
    half = room // 2
    if len(turn.prompt) > half:
        yield from (Shown(turn.number, turn.prompt[at : at + room]) for at in range(0, len(turn.prompt), room))
    prompt = turn.prompt[-half:]
    room -= len(prompt)
    part: list[Entry] = []
    for entry in turn.course:
        for piece in (replace(entry, text=entry.text[at : at + room]) for at in range(0, len(entry.text) or 1, room)):
            if part and sum(map(_length, [*part, piece])) > room:
                yield Shown(turn.number, prompt, tuple(part))
                part = []
            part.append(piece)
    yield Shown(turn.number, prompt, tuple(part))


def _length(entry: Entry) -> int:
    return len(entry.text) + (45 if entry.kind else 0)
