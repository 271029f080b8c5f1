"""The user's standing instructions and bans: finding them in a prompt, and noticing when they are withdrawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from smellsort.chat import Turn
from smellsort.detection.rules import cues
from smellsort.detection.rules.subjects import CONCEPTS, PROGRAMMING_LANGUAGES, REQUIRABLE, is_technical_name
from smellsort.languages import tag_language

# A `name` is a library or function; a `word` was banned in so many words, and counts wherever code has it.
Kind = Literal["name", "word", "concept", "language", "prefix", "suffix"]

_BAN = re.compile(rf"{cues.BAN.pattern}{cues.WORD_START}(?P<rest>[^\n,;!?，。]{{1,50}})", re.MULTILINE)
_USE = re.compile(r"\bus(?:e|ing|ar|es)\b|用|использ|utili[sz]|verwende")
_AFFIX = re.compile(
    r"(?:function|method)[^.\n]{0,40}?(?P<how>start|begin|prefix|end|suffix)[^.\n]{0,20}?['\"`](?P<affix>\w+)['\"`]"
    r"|(?P<how_first>start|begin|prefix|end|suffix)[^.\n]{0,20}?(?:function"
    r"|method)[^.\n]{0,20}?['\"`](?P<affix_last>\w+)['\"`]"
)
_FILLER = re.compile(
    r"\W*(?:(?:the|a|an|any|of|library|module|библиотек[уи]|la|el|le|les|de|die|das|a biblioteca|librería)\s+)*\W*"
)
_CONJUNCTION = re.compile(r" (?:or|nor|and|и|или|ni|y|ou|oder) |[或和、]")
_NAME = re.compile(r"[a-z][a-z0-9_]*(?:[.-][a-z0-9_]+)*[+#]*")
_MOST_KEPT = 50


@dataclass(frozen=True, slots=True)
class Instruction:
    turn: int
    is_ban: bool
    kind: Kind
    subject: str
    words: str


def update_instructions(held: tuple[Instruction, ...], turn: Turn, request: str) -> tuple[Instruction, ...]:
    """The instructions in force after a prompt. One that is given again keeps the turn that first gave it."""
    bans = list(_bans(turn, request))
    banned = {ban.subject for ban in bans}
    given = [*bans, *(demand for demand in _demands(turn, request) if demand.subject not in banned)]
    kept = [each for each in held if not _is_withdrawn(each, given, turn, request)]
    known = {(each.is_ban, each.kind, each.subject) for each in kept}
    new = {key: each for each in given if (key := (each.is_ban, each.kind, each.subject)) not in known}
    return (*kept, *new.values())[-_MOST_KEPT:]


def _is_withdrawn(old: Instruction, given: list[Instruction], turn: Turn, request: str) -> bool:
    same_subject = [new for new in given if new.subject == old.subject]
    if same_subject:
        return all(new.is_ban != old.is_ban for new in same_subject)
    if cues.WITHDRAWAL.search(request):
        return True
    if old.kind == "concept":
        return bool(CONCEPTS[old.subject].said.search(request))
    if old.is_ban:
        # Speaking of it, or pasting code that has it, lifts a ban, unless that is to complain of it.
        return (
            old.subject.lower() in turn.prompt.lower() and not cues.FAILURE.search(request) and "error" not in request
        )
    return any(new.kind == old.kind for new in given)


def _bans(turn: Turn, request: str) -> Iterator[Instruction]:
    for found in _BAN.finditer(request):
        for kind, subject in _subjects(found["rest"]):
            # `No X` and `without X` often describe rather than forbid, so there X must not be the user's own word for
            # something in their code.
            if kind != "name" or turn.prompt.lower().count(subject) == request.count(subject):
                is_word = kind == "name" and _USE.search(found[0])
                yield Instruction(turn.number, True, "word" if is_word else kind, subject, found[0].strip(" ,."))


def _demands(turn: Turn, request: str) -> Iterator[Instruction]:
    """Only those that are meant to last. What one request asks for is seldom binding on the next."""
    for line in (line.strip() for line in re.split(r"[.\n。]", request) if cues.STANDING.search(line)):
        named = (name for name in REQUIRABLE if CONCEPTS[name].said.search(line))
        yield from (Instruction(turn.number, False, "concept", name, line[:100]) for name in named)
    if ("function" in request or "method" in request) and (affix := _AFFIX.search(request)):
        is_prefix = (affix["how"] or affix["how_first"]) in ("start", "begin", "prefix")
        subject = affix["affix"] or affix["affix_last"]
        yield Instruction(turn.number, False, "prefix" if is_prefix else "suffix", subject, affix[0])


def _subjects(phrase: str) -> Iterator[tuple[Kind, str]]:
    """What a phrase starts by naming, with what `or` and `and` add to it."""
    for part in _CONJUNCTION.split(phrase)[:3]:
        part = _FILLER.sub("", part, count=1)
        concept = next((name for name, each in CONCEPTS.items() if each.said.match(part)), None)
        name = _NAME.match(part)
        if concept:
            yield "concept", concept
        elif name and (language := tag_language(name[0])) in PROGRAMMING_LANGUAGES:
            yield "language", language
        elif name and is_technical_name(name[0], part):
            yield "name", name[0]
        else:
            return
