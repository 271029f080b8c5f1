"""A codebook: a tree of codes with the rules for applying them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from smellsort.codebook.questions import Choice, Question, Unit
from smellsort.errors import InputError

AppliesTo = Literal["prompt", "reply", "either"]

MAX_KEY_LENGTH = 80
MAX_NAME_LENGTH = 200
MAX_DEPTH = 12
_KEY = re.compile(r"[^\W_][\w.-]*")


@dataclass(frozen=True, slots=True)
class Example:
    """A case that has the code or, as a counter-example, one that only seems to."""

    text: str
    why: str = ""
    counter: bool = False
    model_written: bool = False
    conversation_id: str = ""
    turn: int | None = None


@dataclass(frozen=True, slots=True)
class Code:
    """One node. Labels store the key, which survives renaming and moving. A category is a code that is not codable."""

    key: str
    name: str
    parent: str = ""
    codable: bool = True
    definition: str = ""
    use_when: str = ""
    avoid_when: str = ""
    applies_to: AppliesTo = "either"
    needs_earlier_turn: bool = False
    examples: tuple[Example, ...] = ()
    # A category's: how many of the codes under it apply, and to what.
    choice: Choice = "any"
    unit: Unit = "turn"

    @property
    def is_question(self) -> bool:
        return (self.choice, self.unit) != ("any", "turn")


@dataclass(frozen=True)
class Codebook:
    """`codes` is kept in reading order: each code before its children, and siblings as they were given."""

    name: str
    codes: tuple[Code, ...]
    guidance: str = ""

    def __post_init__(self) -> None:
        _check_codes(self.codes)
        ordered = tuple(self._below("", 0))
        if len(ordered) < len(self.codes):
            stranded = sorted({code.key for code in self.codes} - {code.key for code in ordered})
            raise InputError(f"These codes are nested inside themselves: {', '.join(stranded)}.")
        object.__setattr__(self, "codes", ordered)
        self._check_questions()

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __getitem__(self, key: str) -> Code:
        return self._by_key[key]

    @property
    def labels(self) -> tuple[Code, ...]:
        """The codes that a rater can put on a turn."""
        return tuple(code for code in self.codes if code.codable)

    def children(self, key: str = "") -> tuple[Code, ...]:
        """The codes directly under `key`; the top level by default."""
        return tuple(self._by_parent.get(key, ()))

    def path(self, key: str) -> tuple[Code, ...]:
        """From the top level down to the code itself."""
        code = self[key]
        return (*self.path(code.parent), code) if code.parent else (code,)

    def under(self, key: str) -> list[str]:
        """The keys of the labels at or below `key`."""
        return [code.key for code in self.labels if any(above.key == key for above in self.path(code.key))]

    def unit_of(self, key: str) -> Unit:
        return "session" if any(above.unit == "session" for above in self.path(key)) else "turn"

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """The categories whose codes are not simply ticked on turns. A label belongs to the nearest one above it."""
        members = defaultdict(list)
        for code in self.labels:
            if asking := [above.key for above in self.path(code.key) if above.is_question]:
                members[asking[-1]].append(code.key)
        return tuple(
            Question(key, self[key].name, self[key].choice, self.unit_of(key), tuple(codes))
            for key, codes in members.items()
        )

    def _check_questions(self) -> None:
        for code in (code for code in self.codes if code.is_question):
            if code.codable:
                raise InputError(f"“{code.name}” is a code. Only a category has a choice and a unit.")
            if outer := [above for above in self.path(code.key)[:-1] if above.choice != "any"]:
                raise InputError(
                    f"“{outer[0].name}” takes one answer, so “{code.name}” in it cannot be a question too."
                )

    @cached_property
    def _by_key(self) -> dict[str, Code]:
        return {code.key: code for code in self.codes}

    @cached_property
    def _by_parent(self) -> dict[str, list[Code]]:
        families = defaultdict(list)
        for code in self.codes:
            families[code.parent].append(code)
        return families

    def _below(self, key: str, depth: int) -> Iterator[Code]:
        for code in self.children(key):
            if depth >= MAX_DEPTH:
                raise InputError(f"“{code.name}” is nested more than {MAX_DEPTH} levels deep.")
            yield code
            yield from self._below(code.key, depth + 1)


def make_key(name: str, taken: Container[str] = ()) -> str:
    """A readable key for a new code: `must_do_omission` for "Must-Do Omission", numbered if that is taken."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower())
    stem = "_".join(words)[: MAX_KEY_LENGTH - 6].rstrip("_") or "code"
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}_{number}"
    return key


def _check_codes(codes: tuple[Code, ...]) -> None:
    keys: set[str] = set()
    for code in codes:
        if not code.name.strip():
            raise InputError(f"The code “{code.key}” has no name.")
        if len(code.name) > MAX_NAME_LENGTH:
            raise InputError(f"The name “{code.name[:40]}…” is longer than {MAX_NAME_LENGTH} characters.")
        if not _KEY.fullmatch(code.key) or len(code.key) > MAX_KEY_LENGTH:
            raise InputError(
                f"“{code.key}” cannot be a key: start with a letter or digit, then use letters, digits, “_”, “-” "
                f"and “.”, {MAX_KEY_LENGTH} at most."
            )
        if code.key in keys:
            raise InputError(f"Two codes have the key “{code.key}”.")
        keys.add(code.key)
    for code in codes:
        if code.parent and code.parent not in keys:
            raise InputError(f"“{code.name}” is under “{code.parent}”, which is not in the codebook.")
