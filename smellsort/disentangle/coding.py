"""The evidence that a thread is about coding."""

import math
from collections.abc import Sequence
from statistics import fmean

from smellsort.disentangle import cues
from smellsort.disentangle.signals import Signals, size
from smellsort.disentangle.vocabulary import concepts_in
from smellsort.languages import NOT_CODE, tag_language

# An answer about anything may come in one of these.
_DATA_LANGUAGES = frozenset({"JSON", "YAML", "XML", "LaTeX", "Config", "Excel"})


def shows_code(turn: Signals) -> bool:
    """Whether the turn holds a program, or an agent works on one in it."""
    return bool(turn.languages.keys() - _DATA_LANGUAGES) or any(
        step.kind == "call" and cues.PROGRAMMERS_TOOL.search(step.name) for step in turn.turn.steps
    )


def answers_with_program(turn: Signals) -> bool:
    """Whether the reply has a block that it tags as a programming language, which leaves no doubt."""
    return bool({tag_language(block.tag) for block in turn.reply_blocks} - _DATA_LANGUAGES - {NOT_CODE})


def coding_evidence(thread: Sequence[Signals]) -> dict[str, float]:
    """Halfway between the strongest turn and the average one: a stray mention should not carry a long thread."""
    each = [_turn_evidence(turn) for turn in [turn for turn in thread if not turn.is_small_talk] or thread]
    return {name: (max(turn[name] for turn in each) + fmean([turn[name] for turn in each])) / 2 for name in each[0]}


def _turn_evidence(turn: Signals) -> dict[str, float]:
    prompt, reply = turn.prompt_words, turn.reply_words
    return {
        "bias": 1,
        "code": shows_code(turn),
        "statements": math.log1p(turn.statements),
        "inline_code": math.log1p(len(cues.INLINE_CODE.findall(turn.reply))),
        "code_in_prose": math.log1p(len(cues.CODE_IN_PROSE.findall(turn.prompt + turn.reply))),
        "error_report": turn.reports_error,
        "prompt_technologies": _density(prompt.exactly("technologies"), turn.prompt),
        "reply_technologies": _density(reply.exactly("technologies") | concepts_in(turn.reply), turn.reply),
        "prompt_programming": _density(prompt.inflected("programming"), turn.prompt),
        "reply_programming": _density(reply.inflected("programming"), turn.reply),
    }


def _density(found: set[str], text: str) -> float:
    """A long essay meets a few of the words by chance, so the count is damped by the length."""
    return math.log1p(len(found) / math.sqrt(size(text) / 1000 + 0.5))
