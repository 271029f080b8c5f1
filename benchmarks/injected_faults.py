"""Faults put into real sessions, each beside controls that must not be flagged.

A session is cut after a reply with a program in it, and continued with made-up turns built from that program. The
program is taken apart by indentation and patterns, not by the detector's own parser.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from smellsort import Conversation, Session, Turn
from smellsort.code_blocks import code_blocks
from smellsort.detection.rules.grammars import GRAMMARS
from smellsort.languages import block_language

_HEAD = re.compile(r"(\s*)(?:[\w<>\[\]*:,]+ +)+\*?(\w+) ?\(([^()]*)\)[\w\s:>-]*\{?\s*$")
_NOT_A_NAME = {"if", "for", "while", "switch", "catch", "main", "Main", "__init__", "function"}
_NOT_A_HEAD = re.compile(r"\s*(?:class|with|for|if|elif|while|return|else|new|await|raise|assert|yield)\b")
_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
_FEATURE = "Good. Please also record how long it runs."


class Case(NamedTuple):
    """`kind` is `fault`, `untouched` (the same turns without it) or `asked` (the same change, at the user's wish)."""

    code: str
    kind: str
    language: str
    session: Session


class _Program(NamedTuple):
    start: Session
    tag: str
    language: str
    lines: list[str]

    def case(self, code: str, kind: str, *exchanges: tuple[str, list[str]]) -> Case:
        turns = list(self.start.turns)
        for prompt, lines in exchanges:
            text = "\n".join(lines)
            turns.append(Turn(turns[-1].number + 1, prompt, f"Here it is:\n\n```{self.tag}\n{text}\n```"))
        return Case(code, kind, self.language, Session(self.start.conversation_id, tuple(turns)))


def cases(conversation: Conversation) -> Iterator[Case]:
    for turn in conversation.turns:
        block = max(code_blocks(turn.reply), key=lambda each: len(each.code), default=None)
        if block and block.is_closed and block.code.count("\n") >= 12 and block_language(block) in GRAMMARS:
            start = conversation.session(range(1, turn.number + 1))
            program = _Program(start, block.tag, block_language(block), block.code.rstrip().split("\n"))
            for inject in (_breakdown, _signature, _rollback):
                yield from inject(program)


def _functions(lines: list[str]) -> Iterator[tuple[str, str, int, int]]:
    """Name, parameters, first row and the row after the last."""
    for row, line in enumerate(lines):
        head = _HEAD.match(line)
        if head and head[2] not in _NOT_A_NAME and not _NOT_A_HEAD.match(line):
            inside = re.compile(rf"{head[1]}(?:\s|\{{)|\s*$")
            end = next((at for at in range(row + 1, len(lines)) if not inside.match(lines[at])), len(lines))
            if end > row + 1:
                yield head[2], head[3], row, end + (end < len(lines) and lines[end].strip().startswith("}"))


def _with_feature(lines: list[str]) -> list[str]:
    return [*lines, "record_duration(started_at);"]


def _breakdown(program: _Program) -> Iterator[Case]:
    code, lines = "partial_functionality_breakdown", program.lines
    functions = list(_functions(lines))
    if len(functions) >= 2:
        name, _, first, end = functions[len(functions) // 2]
        without = _with_feature(lines[:first] + lines[end:])
        yield program.case(code, "fault", (_FEATURE, without))
        yield program.case(code, "untouched", (_FEATURE, _with_feature(lines)))
        yield program.case(code, "asked", (f"{_FEATURE} We can lose {name}.", without))


def _signature(program: _Program) -> Iterator[Case]:
    code = "signature_mismatch"
    for name, _, first, _ in _functions(program.lines):
        call = re.compile(rf"(\b{name}\()(\)?)")
        row = next((at for at, line in enumerate(program.lines) if at != first and call.search(line)), None)
        if row is not None:
            longer = call.sub(lambda found: found[1] + ("timer)" if found[2] else "timer, "), program.lines[row], 1)
            yield program.case(code, "fault", (_FEATURE, _with_feature([longer.strip()])))
            yield program.case(code, "untouched", (_FEATURE, _with_feature([program.lines[row].strip()])))
            return


def _rollback(program: _Program) -> Iterator[Case]:
    code, lines = "code_rollback", program.lines
    rows = [at for at, line in enumerate(lines) if _NUMBER.search(re.split("#|//", line)[0])]
    if rows:
        row = rows[len(rows) // 2]
        fixed = [*lines[:row], _NUMBER.sub(lambda found: str(int(found[0]) + 7), lines[row], 1), *lines[row + 1 :]]
        fix = ("That gives the wrong result for my input.", fixed)
        yield program.case(code, "fault", fix, (_FEATURE, _with_feature(lines)))
        yield program.case(code, "untouched", fix, (_FEATURE, _with_feature(fixed)))
        yield program.case(code, "asked", fix, (f"{_FEATURE} And undo your last change.", _with_feature(lines)))
