"""Turns the loosely written entries of a codebook file into a checked tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from smellsort.codebook.questions import Choice, Unit
from smellsort.codebook.tree import AppliesTo, Code, Codebook, Example, make_key
from smellsort.errors import InputError
from smellsort.tables.columns import folded

_SIDES: dict[str, AppliesTo] = {
    **dict.fromkeys(("prompt", "user", "request"), "prompt"),
    **dict.fromkeys(("reply", "response", "assistant", "answer"), "reply"),
    **dict.fromkeys(("either", "both", "any", "turn", ""), "either"),
}
_CHOICES: dict[str, Choice] = {
    **dict.fromkeys(("any", "multiple", ""), "any"),
    **dict.fromkeys(("one", "oneof", "exactlyone", "single"), "one"),
    **dict.fromkeys(("scale", "ordinal"), "scale"),
}
_UNITS: dict[str, Unit] = {"turn": "turn", "": "turn", "session": "session"}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}


@dataclass
class Entry:
    """One code as a file gives it: text by the names of `Code`'s fields, any of which may be missing.

    Its parent is the entry that it is `inside`, or else the one that the field `parent` names by key or by name.
    """

    where: str
    fields: Mapping[str, str]
    examples: Sequence[Example] = ()
    inside: "Entry | None" = None
    key: str = field(default="", init=False)

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    @property
    def name(self) -> str:
        return " ".join((self.text("name") or self.text("key")).split())

    def answer(self, name: str, *, default: bool) -> bool:
        text = folded(self.text(name))
        if text and text not in _ANSWERS:
            raise InputError(f"{self.where}: “{name}” must be yes or no, not “{self.text(name)}”.")
        return _ANSWERS.get(text, default)


def build_codebook(name: str, entries: Sequence[Entry], guidance: str = "") -> Codebook:
    """Makes keys where there are none, and a category for each parent that is named but not listed."""
    if not entries:
        raise InputError("The file holds no codes.")
    taken = _assign_keys(entries)
    categories: dict[str, Code] = {}
    codes = []
    for entry in entries:
        parent = entry.inside.key if entry.inside else _named_parent(entry, entries)
        if parent is None:
            title = " ".join(entry.text("parent").split())
            if title.casefold() not in categories:
                categories[title.casefold()] = Code(make_key(title, taken), title, codable=False)
                taken.add(categories[title.casefold()].key)
                codes.append(categories[title.casefold()])
            parent = categories[title.casefold()].key
        codes.append(_code(entry, parent))
    # Unless the file says otherwise, what has codes under it is a category.
    unstated = {entry.key for entry in entries if not entry.text("codable")} & {code.parent for code in codes}
    codes = [replace(code, codable=False) if code.key in unstated else code for code in codes]
    return Codebook(name, _with_questions(codes, entries), guidance)


def _with_questions(codes: Sequence[Code], entries: Sequence[Entry]) -> tuple[Code, ...]:
    """A table that has no row for a category gives its choice and unit on the row of each code."""
    asked = {entry.key: _question(entry) for entry in entries}
    for category in (code for code in codes if not code.codable):
        members = [code.key for code in codes if code.codable and code.parent == category.key]
        given = [asked[key] for key in members]
        if any(given) and all(each == given[0] for each in given) and asked.get(category.key, {}) in ({}, given[0]):
            asked |= {category.key: given[0]} | {key: {} for key in members}
    return tuple(replace(code, **asked.get(code.key, {})) for code in codes)


def _question(entry: Entry) -> dict[str, Any]:
    choice, unit = _CHOICES.get(folded(entry.text("choice"))), _UNITS.get(folded(entry.text("unit")))
    if choice is None:
        raise InputError(f"{entry.where}: the choice is “any”, “one” or “scale”, not “{entry.text('choice')}”.")
    if unit is None:
        raise InputError(f"{entry.where}: the unit is “turn” or “session”, not “{entry.text('unit')}”.")
    return {} if (choice, unit) == ("any", "turn") else {"choice": choice, "unit": unit}


def _assign_keys(entries: Sequence[Entry]) -> set[str]:
    taken = {entry.text("key") for entry in entries}
    for entry in entries:
        if not entry.name:
            raise InputError(f"{entry.where}: the code has no name.")
        entry.key = entry.text("key") or make_key(entry.name, taken)
        taken.add(entry.key)
    return taken


def _named_parent(entry: Entry, entries: Sequence[Entry]) -> str | None:
    wanted = " ".join(entry.text("parent").split())
    if not wanted or any(other.key == wanted and other is not entry for other in entries):
        return wanted
    namesakes = [other for other in entries if other.name.casefold() == wanted.casefold() and other is not entry]
    if len(namesakes) > 1:
        raise InputError(f"{entry.where}: several codes are called “{wanted}”. Name the parent by its key.")
    return namesakes[0].key if namesakes else None


def _code(entry: Entry, parent: str) -> Code:
    side = folded(entry.text("applies_to")).removeprefix("the")
    if side not in _SIDES:
        raise InputError(f"{entry.where}: a code applies to “prompt”, “reply” or “either”, not “{side}”.")
    return Code(
        entry.key,
        entry.name,
        parent,
        codable=entry.answer("codable", default=True),
        definition=entry.text("definition"),
        use_when=entry.text("use_when"),
        avoid_when=entry.text("avoid_when"),
        applies_to=_SIDES[side],
        needs_earlier_turn=entry.answer("needs_earlier_turn", default=False),
        examples=tuple(entry.examples),
    )
