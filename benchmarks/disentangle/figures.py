"""The figures, from what a method says of cases that it was not fitted on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.disentangle.cases import OUTSIDE, Case
from smellsort.chat import Turn
from smellsort.disentangle import Split

Method = Callable[[Sequence[Turn]], str]


def letters_of(split: Split, turns: Sequence[Turn]) -> str:
    letter = {number: chr(ord("A") + index) for index, found in enumerate(split.sessions) for number in found.turns}
    return "".join(letter.get(turn.number, OUTSIDE) for turn in turns)


@dataclass
class Answers:
    """Cases with a method's letters for them."""

    real: list[tuple[Case, str]] = field(default_factory=list)
    spliced: list[tuple[Case, str]] = field(default_factory=list)

    def collect(self, method: Method, real: list[Case], spliced: list[Case]) -> None:
        self.real += [(case, method(case.turns)) for case in real]
        self.spliced += [(case, method(case.turns)) for case in spliced]

    def sessions_right(self) -> float:
        """Of the sessions that the method made, the share that have exactly the right turns."""
        return _share_found([(said, case.letters) for case, said in self.real])

    def sessions_found(self) -> float:
        return _share_found([(case.letters, said) for case, said in self.real])

    def coding_found(self) -> float:
        return _f1((case.has_coding, set(said) != {OUTSIDE}) for case, said in self.real if not case.is_unsure)

    def left_whole(self) -> float:
        return _share_exact([answer for answer in self.real if answer[0].is_one_session])

    def sure_ones_left_whole(self) -> float:
        return _share_exact([(case, said) for case, said in self.real if case.is_one_session and not case.is_unsure])

    def splices_recovered(self) -> float:
        return _share_exact(self.spliced)

    def changes_found(self) -> float:
        return _f1(
            (a != b, c != d)
            for case, said in self.real
            if case.has_coding
            for (a, b), (c, d) in zip(pairwise(case.letters), pairwise(said), strict=True)
        )


def _share_found(pairs: list[tuple[str, str]]) -> float:
    def sessions(letters: str) -> set[tuple[bool, ...]]:
        return {tuple(each == letter for each in letters) for letter in set(letters) - {OUTSIDE}}

    return sum(len(sessions(a) & sessions(b)) for a, b in pairs) / sum(len(sessions(a)) for a, _ in pairs)


def _share_exact(answers: list[tuple[Case, str]]) -> float:
    return sum(case.letters == said for case, said in answers) / len(answers)


def _f1(pairs: Iterable[tuple[bool, bool]]) -> float:
    listed = list(pairs)
    return 2 * sum(true and said for true, said in listed) / sum(true + said for true, said in listed)
