"""Recognises code that no fence marks, for the reader, the splitter and the rules."""

import re

MIN_LINES = 3
MAX_PLAIN_LINES_WITHIN = 2

_LINE = re.compile(r"[^\n]+\n?")
_STATEMENT = re.compile(
    r"""^[ \t]*(?:
        [})\]]+[;,]?$ | .*\{$ | .*[)\]"'+];$ | </?[A-Za-z!?][^<>\n]*>.*(?<=>)$ | \#include\b | @\w+[(.]
      | (?:[\w<>*]+[ ]){0,3}[$*]?[A-Za-z_][\w.\[\]>-]*[ ]?[-+*:]?=[ ]?(?:.*;$|[A-Za-z_][\w.]{2,}[(\[]|["'\[{])
      | [A-Za-z_$][\w.:>-]+\(.*\)$
      | (?:def|class|if|elif|for|while|with|except)[ ].*:$ | (?:else|try):$ | return\b(?:[ ]\S+)?$
      | import[ ][\w.]+(?:;|[ ]as[ ]\w+)?$ | from[ ][\w.]+[ ]import[ ]
    )""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)
# What lies between statements. Prose can look like this too, so it never counts as evidence alone.
_FRAGMENT = re.compile(
    r"(?:\t| {2})\s*[^\s\d*•-]"
    r"|\s*(?:[{}\])]|//|/\*|#define|#!|<[/!?]?[A-Za-z]|@\w|Traceback \(|end$"
    r"|(?:import|package|using) [\w.{*]|(?:async )?(?:def|fn|func|function) \w+ ?[(<]|class \w+ ?[:({]"
    r"|(?:const|let|var|local) \w+ ?[=:]|(?:SELECT|FROM|WHERE|CREATE|INSERT) |[\w.\[\]'\"$]+ ?[-+:]?= ?\S)",
    re.ASCII,
)


def code_lines(text: str) -> int:
    """How many lines have the shape of a statement, in any language."""
    return len(_STATEMENT.findall(text))


def may_be_code(line: str) -> bool:
    start = line[:160]
    return line.endswith((";", "{", "}")) or bool(_FRAGMENT.match(start) or _STATEMENT.match(start))


def unfenced_code(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The spans of stretches of whole lines that look like code."""
    runs: list[list[tuple[int, int]]] = [[]]
    plain_lines = 0
    for line in _LINE.finditer(text, start, end):
        content = line[0].rstrip()
        if may_be_code(content):
            runs[-1].append(line.span())
            plain_lines = 0
        elif content and not content.startswith("#"):
            plain_lines += 1
            if runs[-1] and plain_lines > MAX_PLAIN_LINES_WITHIN:
                runs.append([])
    return [(run[0][0], run[-1][1]) for run in runs if len(run) >= MIN_LINES]
