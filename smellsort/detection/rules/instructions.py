"""The user's standing instructions and bans: finding them in a prompt, and noticing when they are withdrawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from smellsort.chat import Turn
from smellsort.detection.rules import cues
from smellsort.detection.rules.subjects import (
    CONCEPTS,
    PROGRAMMING_LANGUAGES,
    REPLY_LANGUAGES,
    is_technical_name,
    is_used,
)
from smellsort.languages import tag_language

# A `name` is a library or function; a `word` was banned in so many words, and counts wherever code has it.
Kind = Literal["name", "word", "concept", "language", "speech", "prefix", "suffix", "full_code"]

_BAN = re.compile(
    cues.WORD_START
    + r"(?:(?:(?:do ?n[o']?t|never|not to|can ?n?[o']t|must ?n[o']t|should ?n[o']t|not allowed to) (?:want to "
    r"|want you to )?"
    r"(?:use|import|include|add|write|put|call)|(?:stop|without|avoid|no more)(?: using| adding| the use of)?"
    r"|(?:do ?n[o']?t) (?:want|need)|^no|[,.] no|不要?(?:使用|用|加|写|添加)|不能(?:使用|用)|别用|禁止使用|不需要|不要"
    r"|не (?:использу\w+|использовать|надо использовать|добавляй|пиши)|\bбез(?: использования)?"
    r"|\bsin(?: usar| utilizar)?"
    r"|no (?:uses|usar|utilices)|n[aã]o (?:use|usar|utilize)|\bsem(?: usar)?|\bsans(?: utiliser)?|n'utilise[zr]? pas"
    r"|\bohne|(?:verwende|benutze) kein\w*|non usare|\bsenza(?: usare)?)"
    rf"{cues.WORD_START}(?P<rest>[^\n,;!?，。]{{1,50}})"
    r"|(?P<before>[a-z][a-z0-9_.]*+) ?(?:を使わ|は使わ|を使用しない|なしで|[을를]? ?사용하지|없이|kullanma))",
    re.MULTILINE,
)
# Saying that something does not exist, or pasting an error that says so, rejects it.
_REJECTION = re.compile(
    cues.WORD_START
    + r"(?:(?:has no (?:attribute|member(?: named)?)|no module named|unexpected keyword argument|there(?: is|'s) no"
    r"|does not contain a definition for|没有|不存在"
    r"|нет (?:метода|функции|свойства)) ?['\"`‘]?(?P<after>[a-z][\w.]{3,40})"
    r"|\b(?P<before>[a-z][\w.]{3,40}+)(?:\(\))?['\"`’]? ?(?:does ?n[o']?t exist|is (?:deprecated"
    r"|not (?:a function|available|supported))"
    r"|不存在|已弃用|не существует|no existe|não existe|n'existe pas|existiert nicht))",
    re.ASCII,
)
_DEMAND = re.compile(
    r"(?:\b(?:use|using|add|include|write|have|with|in)\b|使用|用|加上|添加|добавляй|использу\w+|с помощью|\bна\b"
    r"|\b(?:usa|usando|utiliza|utilizando|utilise|en utilisant|verwende|benutze|mit|en"
    r"|em)\b)(?=(?P<rest>[^\n,;!?，。]{1,40}))"
)
_USE = re.compile(r"\bus(?:e|ing|ar|es)\b|用|использ|utili[sz]|verwende|使わ|사용")
_STANDING = re.compile(
    r"always|from now on|every |\ball |going forward|始终|总是|以后|每次|所有|всегда|впредь|siempre|sempre"
    r"|toujours|immer|常に|항상"
)
_AFFIX = re.compile(
    r"(?:function|method)[^.\n]{0,40}?(?P<how>start|begin|prefix|end|suffix)[^.\n]{0,20}?['\"`](?P<affix>\w+)['\"`]"
    r"|(?P<how_first>start|begin|prefix|end|suffix)[^.\n]{0,20}?(?:function"
    r"|method)[^.\n]{0,20}?['\"`](?P<affix_last>\w+)['\"`]"
)
_SPEAK = re.compile(r"answer|reply|respond|speak|回答|回复|说|отвеча|ответ|пиши|говори|答え|대답|답변")
_FILLER = re.compile(
    r"\W*(?:(?:the|a|an|any|of|library|module|библиотек[уи]|la|el|le|les|de|die|das|a biblioteca|librería)\s+)*\W*"
)
_CONJUNCTION = re.compile(r" (?:or|nor|and|и|или|ni|y|ou|oder) |[或和、]")
_NAME = re.compile(r"[a-z][a-z0-9_]*(?:[.-][a-z0-9_]+)*[+#]*")
_SWITCH = re.compile(
    r"instead|switch|convert|rewrite|replace|another|other |改用|换|改成|вместо|перепи|друг|en vez|en lugar|statt"
)
_MOST_KEPT = 50


@dataclass(frozen=True, slots=True)
class Instruction:
    turn: int
    is_ban: bool
    kind: Kind
    subject: str
    words: str
    is_standing: bool = False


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
    if not old.is_ban and old.kind not in ("name", "concept") and any(new.kind == old.kind for new in given):
        return True
    if cues.WITHDRAWAL.search(request):
        return True
    if old.kind == "concept":
        return bool(CONCEPTS[old.subject].said.search(request))
    if old.is_ban:
        # Speaking of it, or pasting code that has it, lifts a ban, unless that is to complain of it.
        return (
            old.subject.lower() in turn.prompt.lower() and not cues.FAILURE.search(request) and "error" not in request
        )
    return old.kind in ("name", "language") and bool(_SWITCH.search(request))


def _bans(turn: Turn, request: str) -> Iterator[Instruction]:
    for found in _BAN.finditer(request):
        for kind, subject in _subjects(found["rest"] or found["before"]):
            # `No X` and `without X` often describe rather than forbid, so there X must not be the user's own word for
            # something in their code.
            if kind != "name" or turn.prompt.lower().count(subject) == request.count(subject):
                is_word = kind == "name" and _USE.search(found[0])
                yield Instruction(turn.number, True, "word" if is_word else kind, subject, found[0].strip(" ,."))
    for found in _REJECTION.finditer(request):
        name = (found["after"] or found["before"]).strip(".").rpartition(".")[2]
        if found["before"] and not re.search(rf"[._`'\"]{name}|{name}[(`'\"]|_", found[0]) and name in turn.prompt:
            continue  # A plain word, with nothing of an identifier about it.
        # An answer that keeps it has mended something else, such as a missing install or a null.
        if not is_used(name, turn.reply) and "nonetype" not in request and is_technical_name(name, name):
            yield Instruction(turn.number, True, "name", name, found[0])


def _demands(turn: Turn, request: str) -> Iterator[Instruction]:
    is_standing = bool(_STANDING.search(request))
    for found in _DEMAND.finditer(request):
        for kind, subject in _subjects(found["rest"]):
            if kind != "concept" or is_standing:
                yield Instruction(turn.number, False, kind, subject, (found[0] + found["rest"]).strip(), is_standing)
    for name, speech in REPLY_LANGUAGES.items():
        if (said := speech.said.search(request)) and (_SPEAK.search(request) or len(request) < 25):
            yield Instruction(turn.number, False, "speech", name, said[0], True)
    if is_standing and (full := cues.FULL_CODE.search(request)):
        yield Instruction(turn.number, False, "full_code", "the full code", full[0], True)
    if ("function" in request or "method" in request) and (affix := _AFFIX.search(request)):
        is_prefix = (affix["how"] or affix["how_first"]) in ("start", "begin", "prefix")
        subject = affix["affix"] or affix["affix_last"]
        yield Instruction(turn.number, False, "prefix" if is_prefix else "suffix", subject, affix[0], True)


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
