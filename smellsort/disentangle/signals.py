"""What one turn shows, read once and only as far as a decision needs it."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import repeat
from operator import truediv

from smellsort.chat import Turn
from smellsort.code_blocks import code_blocks, prose
from smellsort.course import Action, actions, file_name
from smellsort.disentangle import cues
from smellsort.disentangle.vocabulary import GENERIC, Words, specificity, weighted
from smellsort.languages import NOT_CODE, OTHER, block_language, guess_language, tag_language
from smellsort.unfenced import code_lines

_MOST_CHARACTERS = 6000
_LONGEST_LINE = 300
_OPENING_CHARACTERS = 200
# Small talk is short on both sides. Sizes are in bytes, which even out the scripts.
_SMALL_PROMPT, _SMALL_REPLY, _SMALL_TOPIC = 150, 400, 8
_SHORT_PROMPT = 200
_KEY_TERMS = 8
_READ = 0.3
_MARKUP_LINE = re.compile(r"^[ \t]*<[A-Za-z/!].*", re.MULTILINE)
_JSON_LINE = re.compile(r'".*|[\[\]{}],?')


class Signals:
    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.prompt, self.reply = _ends(turn.prompt), _ends(turn.reply)
        self.prompt_blocks, self.reply_blocks = code_blocks(turn.prompt), code_blocks(turn.reply)

    @cached_property
    def prompt_words(self) -> Words:
        return Words(self.prompt)

    @cached_property
    def reply_words(self) -> Words:
        return Words(self.reply)

    @cached_property
    def request(self) -> str:
        """The start of what the user said, as opposed to pasted, in lower case."""
        lines = (line[:_OPENING_CHARACTERS].strip() for line in prose(self.prompt).splitlines())
        return next((line.lower() for line in lines if line and not code_lines(line)), "")

    @cached_property
    def prompt_without_markup(self) -> str:
        """A page or a table is often pasted for what it says. If the markup is the task, the reply has some too."""
        return _MARKUP_LINE.sub("", self.prompt) if "<" in self.prompt else self.prompt

    @cached_property
    def languages(self) -> Counter[str]:
        """Characters of code in each language. Users, and some models, leave the fences out."""
        found: Counter[str] = Counter()
        for text, blocks in ((self.prompt_without_markup, self.prompt_blocks), (self.reply, self.reply_blocks)):
            for block in blocks:
                found[block_language(block)] += len(block.code)
            if not blocks and _statements(text):
                found[guess_language(text)] += len(text)
        for edit in (edit for action in self.actions for edit in action.edits):
            found[tag_language(file_name(edit.file))] += len(edit.after) or 1
        del found[OTHER], found[NOT_CODE]
        return found

    @cached_property
    def actions(self) -> list[Action]:
        return actions(self.turn)

    @cached_property
    def files(self) -> dict[str, float]:
        """The files that an agent touched. It reads far more than it works on, so an edit weighs more."""
        by_weight = sorted(self.actions, key=lambda action: action.kind == "edit")
        return {file: 1.0 if action.kind == "edit" else _READ for action in by_weight for file in action.files}

    @cached_property
    def statements(self) -> int:
        return _statements(self.prompt_without_markup) + _statements(self.reply)

    @cached_property
    def prompt_terms(self) -> Counter[str]:
        return self.prompt_words.terms()

    @cached_property
    def reply_terms(self) -> Counter[str]:
        return self.reply_words.terms()

    @cached_property
    def code_terms(self) -> set[str]:
        return set(Words(_ends("\n".join(block.code for block in self.reply_blocks))).terms())

    @cached_property
    def topic(self) -> dict[str, float]:
        """The turn's terms as a vector of length 1, in which the user's own count double."""
        weights = weighted(self.reply_terms)
        asked = weighted({term: count + self.reply_terms.get(term, 0) for term, count in self.prompt_terms.items()})
        weights.update({term: 2 * value for term, value in asked.items()})
        length = math.hypot(*weights.values())
        return dict(zip(weights, map(truediv, weights.values(), repeat(length)), strict=True))

    @cached_property
    def key_terms(self) -> set[str]:
        return set(sorted(self.topic, key=self.topic.__getitem__, reverse=True)[:_KEY_TERMS])

    @cached_property
    def subjects(self) -> set[str]:
        """The user's own terms, without those that any coding chat may have."""
        return {term for term in self.prompt_terms if specificity[term] > GENERIC}

    @cached_property
    def identifiers(self) -> set[str]:
        return self.prompt_words.identifiers() | self.reply_words.identifiers()

    @cached_property
    def refers_back(self) -> bool:
        return bool(cues.REFERENCE.search(self.request[:120]))

    @cached_property
    def asks_afresh(self) -> bool:
        return not self.refers_back and bool(cues.QUESTION.match(self.request))

    @cached_property
    def reports_error(self) -> bool:
        return bool(cues.ERROR.search(self.prompt))

    @cached_property
    def leans_back(self) -> bool:
        return bool(Words(self.request[:60]).exactly("follow_ups"))

    @cached_property
    def reply_leans_back(self) -> bool:
        return bool(cues.REVISION.search(self.reply[:_OPENING_CHARACTERS].lower()))

    @cached_property
    def opens_task(self) -> bool:
        return bool(cues.NEW_TASK.match(self.request))

    @cached_property
    def changes_subject(self) -> bool:
        return bool(cues.CHANGE_OF_SUBJECT.match(self.request))

    @cached_property
    def is_look_up(self) -> bool:
        """A short prompt that names its language or tool, as a search would. A follow-up has no need to."""
        return size(self.prompt) < _SHORT_PROMPT and bool(self.prompt_words.exactly("technologies"))

    @cached_property
    def greets(self) -> bool:
        """Whether the turn looks ahead to a task, as "hello" and "can you help me?" do."""
        asks_back = any(mark in self.reply for mark in "?？")
        return bool(cues.GREETING.search(self.request)) or (asks_back and not self.leans_back)

    @cached_property
    def is_small_talk(self) -> bool:
        if size(self.prompt) > _SMALL_PROMPT or size(self.reply) > _SMALL_REPLY:
            return False
        if self.statements or self.languages or self.turn.steps:
            return False
        has_subject = self.changes_subject or len(self.prompt_terms.keys() & self.reply_terms.keys()) > 1
        return self.greets or (not has_subject and (self.leans_back or len(self.topic) < _SMALL_TOPIC))


def size(text: str) -> int:
    return len(text.encode(errors="ignore"))


def _ends(text: str) -> str:
    """A long message without its middle, so that a pasted log costs no more than any other turn."""
    half = _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def _statements(text: str) -> int:
    """Lines of code, without those of JSON, in which an answer about anything may be asked for."""
    lines = (line.strip() for line in text.splitlines() if len(line) < _LONGEST_LINE)
    return code_lines("\n".join(line for line in lines if not _JSON_LINE.fullmatch(line)))
