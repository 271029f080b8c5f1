"""Shares sessions out so that raters, and pairs of raters, get about as many as each other. No database here."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations


@dataclass
class Vacancy:
    """A session that may need raters. `wanted` of None means everyone who can read it."""

    item_id: int
    language: str
    wanted: int | None
    holders: list[int] = field(default_factory=list)
    # Those who skipped it or handed it back.
    barred: set[int] = field(default_factory=set)


def reads(languages: Iterable[str], language: str) -> bool:
    """Someone who lists no language reads any, and a session in no known language goes to anyone."""
    listed = {name.casefold() for name in languages}
    return not listed or not language or language.casefold() in listed


def is_in_overlap(position: int, percent: int) -> bool:
    """Spreads the overlap evenly, from the first session on, so that any stretch of the round has its share."""
    return position * percent % 100 < percent


def deal(
    vacancies: Iterable[Vacancy], languages: Mapping[int, list[str]], loads: Mapping[int, int]
) -> list[tuple[int, int]]:
    """New (item, rater) pairs, which are also added to each vacancy's holders. `languages` is by rater."""
    vacancies = list(vacancies)
    readers = {
        language: [rater for rater in sorted(languages) if reads(languages[rater], language)]
        for language in {vacancy.language for vacancy in vacancies}
    }
    load: Counter[int] = Counter(loads)
    together: Counter[tuple[int, int]] = Counter()
    dealt = []
    # Sessions that few can read go first, so that the others can even out the loads.
    for vacancy in sorted(vacancies, key=lambda vacancy: len(readers[vacancy.language])):
        free = [r for r in readers[vacancy.language] if r not in vacancy.barred and r not in vacancy.holders]
        while free and (vacancy.wanted is None or len(vacancy.holders) < vacancy.wanted):
            rater = free[-1] if vacancy.wanted is None else _least_busy(free, vacancy.holders, load, together)
            free.remove(rater)
            vacancy.holders.append(rater)
            load[rater] += 1
            dealt.append((vacancy.item_id, rater))
        if vacancy.wanted is not None:
            together.update(permutations(vacancy.holders, 2))
    return dealt


def _least_busy(free: list[int], holders: list[int], load: Counter[int], together: Counter[tuple[int, int]]) -> int:
    least = min(map(load.__getitem__, free))
    idlest = [rater for rater in free if load[rater] == least]
    return min(idlest, key=lambda rater: sum(together[rater, holder] for holder in holders))
