"""Which earlier block of code a block is a new version of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from smellsort.chat import Side, Turn
from smellsort.rendering.diff import count_changes
from smellsort.rendering.literal import find_blocks
from smellsort.rendering.message import MAX_CHARACTERS

MIN_SIMILARITY = 0.3
MAX_BLOCKS_A_MESSAGE = 40
MAX_CANDIDATES = 120

_WORD = re.compile(r"\w+")
_SIDES: tuple[Side, ...] = ("prompt", "reply")


@dataclass(frozen=True)
class Snippet:
    """`code` begins at `start` in one side of a turn."""

    turn: int
    side: Side
    start: int
    code: str

    @property
    def end(self) -> int:
        return self.start + len(self.code)

    @cached_property
    def word_pairs(self) -> frozenset[int]:
        return frozenset(map(hash, pairwise(["", *_WORD.findall(self.code[:MAX_CHARACTERS])])))

    def similarity(self, other: "Snippet") -> float:
        """Dice's coefficient on neighbouring words, which layout does not change."""
        total = len(self.word_pairs) + len(other.word_pairs)
        return 2 * len(self.word_pairs & other.word_pairs) / total if total else 0.0


@dataclass(frozen=True)
class Change:
    snippet: Snippet
    earlier: Snippet
    added: int
    removed: int


def snippets(turns: Iterable[Turn]) -> list[Snippet]:
    """The code of the turns in reading order: fenced blocks, and what was pasted into prompts."""
    return [
        Snippet(turn.number, side, block.start, text[block.start : block.end])
        for turn in turns
        for side in _SIDES
        if len(text := turn.text(side)) <= MAX_CHARACTERS
        for block in islice(find_blocks(text, pasted=side == "prompt"), MAX_BLOCKS_A_MESSAGE)
    ]


def most_similar(snippet: Snippet, candidates: Sequence[Snippet], *, at_least: float = 0.0) -> Snippet | None:
    """Of equally similar candidates, the last."""
    best = max(reversed(candidates), key=snippet.similarity, default=None)
    return best if best and snippet.similarity(best) >= at_least else None


def changes(turns: Iterable[Turn]) -> list[Change]:
    """Each block that resembles one in an earlier message, with the lines added and removed since."""
    found, blocks, message_start = [], snippets(turns), 0
    for index, snippet in enumerate(blocks):
        if (snippet.turn, snippet.side) != (blocks[message_start].turn, blocks[message_start].side):
            message_start = index
        recent = blocks[max(message_start - MAX_CANDIDATES, 0) : message_start]
        if earlier := most_similar(snippet, recent, at_least=MIN_SIMILARITY):
            found.append(Change(snippet, earlier, *count_changes(earlier.code, snippet.code)))
    return found
