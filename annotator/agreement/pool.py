"""The ratings of one or more rounds as one set of columns, in the codes of the newest taxonomy."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotator.labels.carrying import Carrier
from annotator.labels.states import Answer, TurnState
from annotator.labels.table import RoundTable
from smellsort.agreement import Rating, Ratings
from smellsort.agreement.ratings import Flags, Ints, Layout


class RatedTurn(NamedTuple):
    """A turn with the answers that a figure counts."""

    state: TurnState
    answers: Sequence[Answer]


class Pool:
    """Its arrays have an entry a rating. `turn` numbers the turns through all the rounds."""

    def __init__(self, tables: Sequence[RoundTable], carriers: Mapping[int, Carrier], names: Mapping[int, str]) -> None:
        self._tables, self.names, parts = tables, list(names.values()), [table.answers for table in tables]
        self._starts = np.cumsum([0, *(len(part.item) for part in parts)])
        firsts = np.cumsum([0, *(len(part.given) for part in parts)])
        given = [(table.round.pk, each) for table in tables for each in table.answers.given]
        self.answers = [
            Rating(None, "", labels, covered=covered)
            for labels, covered in (carriers[pk].answer(each.labels, each.covered) for pk, each in given)
        ]
        self.answer: Ints = np.concatenate([part.answer + first for part, first in zip(parts, firsts, strict=False)])
        self.turn: Ints = np.concatenate([part.turn + start for part, start in zip(parts, self._starts, strict=False)])
        self.round: Ints = np.repeat([table.round.pk for table in tables], [len(part.turn) for part in parts])
        self.rater: Ints = np.searchsorted(list(names), np.concatenate([part.rater for part in parts]))
        self.conversation: Ints = np.concatenate([part.conversation[part.turn] for part in parts])
        self.is_first: Flags = np.concatenate([part.is_first[part.turn] for part in parts])
        self.seen_discussed: Flags = np.array([each.seen_discussed for _, each in given], dtype=bool)[self.answer]
        self.is_set_aside: Flags = np.array([each.is_set_aside for _, each in given], dtype=bool)[self.answer]

    def on_turns_with(self, flags: Flags) -> Flags:
        """The ratings whose turn has a flagged one."""
        return (np.bincount(self.turn, flags) > 0)[self.turn]

    def ratings(self, keep: Flags, change: Callable[[Rating], Rating] = lambda answer: answer) -> Ratings:
        answers = [(answer.labels, answer.covered) for answer in map(change, self.answers)]
        layout = Layout(self.turn[keep], self.rater[keep], self.conversation[keep])
        return Ratings.of_columns(layout, self.names, answers, self.answer[keep])

    def rated(self, turns: Sequence[int], counted: Flags) -> list[RatedTurn]:
        found = []
        for table, start, end in zip(self._tables, self._starts.tolist(), self._starts[1:].tolist(), strict=False):
            own = [turn for turn in turns if start <= turn < end]
            numbers = {(table.answers.item[turn - start], table.answers.turn_id[turn - start]): turn for turn in own}
            for state in table.states([turn - start for turn in own]):
                rows = slice(*np.searchsorted(self.turn, numbers[state.item.pk, state.turn_id] + np.arange(2)))
                names = {self.names[rater] for rater in self.rater[rows][counted[rows]]}
                found.append(RatedTurn(state, [a for a in (*state.answers, *state.set_aside) if a.rater.name in names]))
        return found
