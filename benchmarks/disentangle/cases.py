"""Conversations with the right answer, and splices of them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace

from benchmarks.labelled import Labelled
from smellsort.chat import Turn
from smellsort.code_blocks import code_blocks, prose

OUTSIDE = "x"
TERSE = 200  # Of prose in bytes, which even out the scripts, and of code in characters.


@dataclass(frozen=True)
class Case:
    """`letters` has one letter a turn: its session, or `x` for a turn that is not about coding."""

    turns: tuple[Turn, ...]
    letters: str
    is_unsure: bool = False
    corpus: str = ""

    @property
    def has_coding(self) -> bool:
        return set(self.letters) != {OUTSIDE}

    @property
    def is_one_session(self) -> bool:
        return set(self.letters) == {"A"}


def cases_of(labelled: Iterable[Labelled]) -> list[Case]:
    return [
        Case(each.chat.turns, each.labels["threads"], bool(int(each.labels["unsure"])), each.corpus)
        for each in labelled
        if "threads" in each.labels
    ]


def by_corpus(cases: list[Case]) -> dict[str, list[Case]]:
    return {name: [case for case in cases if case.corpus == name] for name in sorted({case.corpus for case in cases})}


def folds(cases: list[Case], count: int) -> list[list[Case]]:
    """Whole conversations, dealt so that each fold has its share of each kind."""
    ordered = sorted(cases, key=lambda case: (case.corpus, case.is_one_session, case.has_coding))
    return [ordered[start::count] for start in range(count)]


def with_terse_replies(case: Case) -> Case:
    """The chat as a less wordy assistant would have had it: of each reply, the first words and a little of the code."""
    return replace(case, turns=tuple(replace(turn, reply=_terse(turn.reply)) for turn in case.turns))


def _terse(reply: str) -> str:
    blocks = (f"\n```{block.tag}\n{block.code[:TERSE]}\n```" for block in code_blocks(reply)[:1])
    return prose(reply).encode()[:TERSE].decode(errors="ignore") + "".join(blocks)


def splices(cases: list[Case], count: int, seed: int) -> list[Case]:
    """Pairs of single-session chats, in turn as A-B and as A-B-A with A cut at a random turn."""
    chance = random.Random(seed)
    whole = [case for case in cases if case.is_one_session and len(case.turns) > 1]
    spliced = []
    for index in range(count):
        a, b = (case.turns for case in chance.sample(whole, 2))
        cut = chance.randrange(1, len(a)) if index % 2 else len(a)
        turns = tuple(replace(turn, number=n) for n, turn in enumerate(a[:cut] + b + a[cut:], 1))
        spliced.append(Case(turns, "A" * cut + "B" * len(b) + "A" * (len(a) - cut)))
    return spliced


def asides(cases: list[Case], count: int, seed: int) -> list[Case]:
    """Single-session chats, each with the opening turn of a chat that is not about coding put in after some turn."""
    chance = random.Random(seed)
    whole, others = [case for case in cases if case.is_one_session], [case for case in cases if not case.has_coding]
    made = []
    for _ in range(count if others else 0):
        own = chance.choice(whole).turns
        cut = chance.randint(1, len(own))
        mixed = (*own[:cut], chance.choice(others).turns[0], *own[cut:])
        turns = tuple(replace(turn, number=number) for number, turn in enumerate(mixed, 1))
        made.append(Case(turns, "A" * cut + OUTSIDE + "A" * (len(own) - cut)))
    return made
