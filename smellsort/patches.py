"""Edits from the patch languages in which agents write them."""

import re
from collections.abc import Iterator

from smellsort.chat import Edit
from smellsort.diffs import split_lines

_FILE_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)\r?$", re.MULTILINE)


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
            for hunk in _hunks(lines):
                yield Edit(file, _side(hunk, "-"), _side(hunk, "+"))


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
