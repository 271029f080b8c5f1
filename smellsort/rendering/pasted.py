"""Finds code that was pasted into a prompt without a fence."""

import re

from smellsort.rendering.source import Span

MIN_LINES = 3
MAX_PLAIN_LINES_WITHIN = 2

_LINE = re.compile(r"[^\n]+\n?")
_OPENS_LIKE_CODE = re.compile(
    r"(?:\t| {2})\s*[^\s\d*•-]"
    r"|\s*(?:[{}\])]|//|/\*|#include|#define|#!|<[/!?]?[A-Za-z]|@\w|Traceback \("
    r"|(?:import|package|using) [\w.{*]|from [\w.]+ import |(?:async )?(?:def|fn|func|function) \w+ ?[(<]"
    r"|class \w+ ?[:({]|(?:const|let|var|local) \w+ ?[=:]|(?:if|elif|for|while|with|except|else|try)\b.*:$"
    r"|(?:SELECT|FROM|WHERE|CREATE|INSERT) |end$|[\w.\[\]'\"$]+ ?[-+:]?= ?\S|[\w.]+\(.*\)$)",
    re.ASCII,
)


def pasted_code(text: str, start: int, end: int) -> list[Span]:
    """Stretches of whole lines that look like code. A wrong guess changes only the font."""
    runs: list[list[Span]] = [[]]
    plain_lines = 0
    for line in _LINE.finditer(text, start, end):
        content = line[0].rstrip()
        if _looks_like_code(content):
            runs[-1].append(line.span())
            plain_lines = 0
        elif content and not content.startswith("#"):
            plain_lines += 1
            if runs[-1] and plain_lines > MAX_PLAIN_LINES_WITHIN:
                runs.append([])
    return [(run[0][0], run[-1][1]) for run in runs if len(run) >= MIN_LINES]


def _looks_like_code(line: str) -> bool:
    return line.endswith((";", "{", "}")) or _OPENS_LIKE_CODE.match(line[:160]) is not None
