"""Edits from the patch languages in which agents write them."""

import re
from collections.abc import Iterator

from smellsort.chat import Edit
from smellsort.diffs import split_lines

_FILE_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)\r?$", re.MULTILINE)
_SEARCH, _DIVIDER, _REPLACE = (
    re.compile(pattern) for pattern in (r"[<-]{3,9} SEARCH>?\s*", r"={5,9}\s*", r"[>+]{3,9} REPLACE\s*")
)
_START_LINE = re.compile(r":start_line:\s*(\d{1,9})\s*")


def apply_patch_edits(patch: str) -> Iterator[Edit]:
    """The patch language of Codex's `apply_patch`, which other tools have taken over."""
    _, *parts = _FILE_HEADER.split(patch.partition("\n*** End Patch")[0] + "\n")
    for verb, file, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = split_lines(body)[1:]
        if verb == "Delete":
            yield Edit(file, None, "", "deleted")
        elif verb == "Add":
            yield Edit(file, "", _side(lines, "+"), "file")
        else:
            yield from hunk_edits(file, lines)


def hunk_edits(file: str, lines: list[str]) -> Iterator[Edit]:
    """The lines of a unified diff, without its header."""
    for hunk in _hunks(lines):
        yield Edit(file, _side(hunk, "-"), _side(hunk, "+"))


def search_replace_edits(file: str, blocks: str) -> Iterator[Edit]:
    """The SEARCH/REPLACE blocks of Aider, Cline and Roo Code."""
    sides: list[list[str]] = []
    for line in split_lines(blocks):
        if _SEARCH.fullmatch(line):
            sides = [[]]
        elif len(sides) == 1 and _DIVIDER.fullmatch(line):
            sides.append([])
        elif len(sides) == 2 and _REPLACE.fullmatch(line):
            yield _replacement(file, *sides)
            sides = []
        elif sides:
            sides[-1].append(line + "\n")


def _replacement(file: str, old: list[str], new: list[str]) -> Edit:
    # Roo Code opens the search with a line number and a rule.
    if (start := _START_LINE.fullmatch(old[0]) if old else None) and "-------\n" in old:
        return Edit(file, "".join(old[old.index("-------\n") + 1 :]), "".join(new), line=int(start[1]))
    return Edit(file, "".join(old), "".join(new))


def _hunks(lines: list[str]) -> list[list[str]]:
    hunks: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("@@"):
            hunks.append([])
        elif not line.startswith("***"):
            hunks[-1].append(line)
    return [hunk for hunk in hunks if hunk]


def _side(lines: list[str], sign: str) -> str:
    return "".join(line[1:] + "\n" for line in lines if line[:1] in (sign, " ", ""))
