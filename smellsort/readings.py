"""Telling whether two conversations with one id are readings of the same chat.

A log is read again after it has grown, or by a reader that finds more prompts in it. Either moves the borders of its
turns, but neither changes what the model said and did.
"""

import hashlib
from bisect import bisect_right
from itertools import accumulate

from smellsort.chat import Conversation, Turn
from smellsort.readers.formats.chatgpt import CITATION


def opening_hash(chat: Conversation) -> str:
    """The same for all readings of a chat by today's readers. It outlasts the erasure of the text."""
    opening = chat.turns[0].prompt.partition("\n\n")[0] if chat.turns else ""
    return hashlib.sha256(opening[:1000].encode()).hexdigest()[:16]


def continues(earlier: Conversation, later: Conversation) -> bool:
    """True if `later` holds all that `earlier` does."""
    said, said_later = _said(earlier), _said(later)
    calls, later_calls = _calls(*earlier.turns), _calls(*later.turns)
    if not said_later.startswith(said) or later_calls[: len(calls)] != calls:
        return False
    # Two models' replies to one prompt may begin alike.
    if earlier.model != later.model and said and said_later[len(said) : len(said) + 1] not in ("", "\n"):
        return False
    if is_better_read(earlier, later) and (said or calls):
        return True  # Release 1 took some of the tools' own text for prompts, so those need not match.
    remaining = iter(_typed(later))
    is_same_start = opening_hash(earlier) == opening_hash(later) and later.system.startswith(earlier.system)
    return is_same_start and all(paragraph in remaining for paragraph in _typed(earlier))


def is_better_read(earlier: Conversation, later: Conversation) -> bool:
    """Only today's readers of agents' logs name the tool."""
    return "tool" in later.metadata and "tool" not in earlier.metadata


def holds_more(earlier: Conversation, later: Conversation) -> bool:
    """Of two readings that continue each other, the later may still have more results or sub-agents' steps."""
    return is_better_read(earlier, later) or _step_count(later) > _step_count(earlier)


def origins(earlier: Conversation, later: Conversation) -> list[int]:
    """For each turn of `later` that begins within `earlier`, the number of the turn in which it begins there."""
    ends = list(accumulate(map(_size, earlier.turns)))
    if not _size(earlier.turns[-1]):
        ends[-1] += 1  # An unanswered prompt is the start of the next turn.
    starts = accumulate(map(_size, later.turns[:-1]), initial=0)
    return [bisect_right(ends, start) + 1 for start in starts if start < ends[-1]]


def _said(chat: Conversation) -> str:
    return CITATION.sub("", "\n\n".join(turn.reply for turn in chat.turns if turn.reply))


def _typed(chat: Conversation) -> list[str]:
    return [paragraph for turn in chat.turns for paragraph in turn.prompt.split("\n\n")]


def _calls(*turns: Turn) -> list[tuple[str, str]]:
    steps = (step for turn in turns for step in turn.steps)
    return [(step.name, step.content) for step in steps if step.kind == "call" and not step.agent]


def _size(turn: Turn) -> int:
    return len(CITATION.sub("", turn.reply).replace("\n", "")) + len(_calls(turn))


def _step_count(chat: Conversation) -> int:
    return sum(len(turn.steps) for turn in chat.turns)
