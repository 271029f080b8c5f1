"""The differences between two versions of a codebook, in words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from smellsort.codebook.lineage import RULE_FIELDS, Origins, Revision, Share, State, carry
from smellsort.codebook.questions import rule_in_words
from smellsort.codebook.tree import Code, Codebook
from smellsort.codebook.wording import HEADINGS, field_text

Kind = Literal[
    "added", "removed", "renamed", "moved", "merged", "split", "redefined", "reworded", "examples", "role", "question"
]


@dataclass(frozen=True, slots=True)
class Edit:
    """A text before and after."""

    heading: str
    before: str
    after: str

    def pieces(self) -> Iterator[tuple[Literal["same", "removed", "added"], str]]:
        """The two texts as one, word by word."""
        before, after = (re.findall(r"\S+\s*|\s+", text) for text in (self.before, self.after))
        matcher = SequenceMatcher(None, [word.strip() for word in before], [word.strip() for word in after])
        for operation, start, end, new_start, new_end in matcher.get_opcodes():
            if operation in ("delete", "replace"):
                yield "removed", "".join(before[start:end])
            if operation != "delete":
                yield "same" if operation == "equal" else "added", "".join(after[new_start:new_end])


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    key: str
    name: str
    detail: str = ""
    edits: tuple[Edit, ...] = ()


def compare(revisions: Sequence[Revision]) -> list[Change]:
    """The net changes over one or more consecutive revisions, in the newer version's order; then what is gone."""
    old, new = revisions[0].old, revisions[-1].new
    heirs = {code.key: _heirs(code.key, revisions) for code in old.codes}
    after_clean = carry({code.key: State.ABSENT for code in old.labels}, revisions)
    changes: list[Change] = []
    for code in new.codes:
        changes += _descent(code, {key: heirs[key][code.key] for key in heirs if code.key in heirs[key]}, old)
        if code.key in old:
            changes += _in_place(old, new, code.key, redefined=after_clean.get(code.key) is State.NOT_ASSESSED)
    for code in old.codes:
        if code.key not in new and not heirs.get(code.key):
            changes.append(Change("removed", code.key, code.name))
    if old.guidance.split() != new.guidance.split():
        changes.append(Change("reworded", "", "General rules", edits=(Edit("", old.guidance, new.guidance),)))
    return changes


def _heirs(key: str, revisions: Sequence[Revision]) -> dict[str, Share]:
    """The codes of the newest version that continue this one."""
    held: dict[str, Share] = {key: "whole" if revisions[0].old[key].codable else "category"}
    for revision in revisions:
        before, held = held, {}
        for code in revision.new.codes:
            merged = {name: share for name, share in revision.origins.get(code.key, {}).items() if share == "category"}
            stays: Origins = {code.key: "category"} if before.get(code.key) == "category" else {}
            sources = {**stays, **merged, **(revision.sources(code.key) if code.codable else {})}
            shares = {"part" if share == "part" else before[name] for name, share in sources.items() if name in before}
            if shares:
                held[code.key] = "whole" if "whole" in shares else "part" if "part" in shares else "category"
    return held


def _descent(code: Code, sources: Origins, old: Codebook) -> Iterator[Change]:
    def names(keys: Iterable[str]) -> str:
        return "from " + ", ".join(f"“{old[key].name}”" for key in keys)

    parts = [key for key, share in sources.items() if share == "part"]
    if len(sources) > 1 or sources.keys() - {code.key, *parts}:
        yield Change("merged", code.key, code.name, names(sources))
    if parts:
        yield Change("split", code.key, code.name, names(parts))
    if not sources and code.key not in old:
        yield Change("added", code.key, code.name)


def retired(revision: Revision) -> list[Code]:
    """The labels that no code of the new version continues."""
    return [code for code in revision.old.labels if not _heirs(code.key, [revision])]


def _in_place(old: Codebook, new: Codebook, key: str, *, redefined: bool) -> Iterator[Change]:
    before, after = old[key], new[key]
    if before.name != after.name:
        yield Change("renamed", key, after.name, f"from “{before.name}”")
    if before.parent != after.parent:
        yield Change("moved", key, after.name, f"from {_place(old, before)} to {_place(new, after)}")
    if before.codable != after.codable:
        yield Change("role", key, after.name, "is now a label" if after.codable else "is now a category")
    if (before.choice, before.unit) != (after.choice, after.unit):
        yield Change("question", key, after.name, f"now takes {rule_in_words(after.choice, new.unit_of(key))}")
    texts = (Edit(HEADINGS[name], field_text(before, name), field_text(after, name)) for name in RULE_FIELDS)
    if edits := tuple(edit for edit in texts if edit.before.split() != edit.after.split()):
        yield Change("redefined" if redefined else "reworded", key, after.name, edits=edits)
    if before.examples != after.examples:
        gained, lost = set(after.examples) - set(before.examples), set(before.examples) - set(after.examples)
        yield Change("examples", key, after.name, f"{len(gained)} added, {len(lost)} removed")


def _place(book: Codebook, code: Code) -> str:
    return f"“{book[code.parent].name}”" if code.parent else "the top level"
