"""Text as terms that can be compared, and the word lists that give some terms a meaning."""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain, compress, repeat
from operator import is_, mul
from typing import TypeVar

from smellsort.scripts import HANGUL, UNSPACED

_UNSPACED_RUN = re.compile(f"[{UNSPACED}{HANGUL}]+")
_WORD = re.compile(r"[\w+#]+")
_ASCII_SEPARATORS = "".join(letter if _WORD.match(letter) else " " for letter in map(chr, range(128)))
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_COMPOUND_NAME = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
_ENGLISH_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|es|[ey]|(?<!s)s)$")
_RUSSIAN_ENDING = re.compile(r"(?<=...)(?:ами|ов|ом|ах|[аеиоуыьюяй]+)$")
_FILLER_CHARACTERS = re.compile("[的了是在和与或我你您请将把这那也就都吗呢吧为中]")
_STEM_LENGTH = 7
_MOST_REMEMBERED = 80_000
GENERIC = 0.35  # The weight of a word that any coding chat may have.


Key = TypeVar("Key")
Value = TypeVar("Value")


class Remembered(dict[Key, Value]):
    """A function as a table that fills itself. It is asked once a word, where `lru_cache` would take twice as long."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class WordList:
    """One of the files in `words/`."""

    def __init__(self, name: str) -> None:
        self.words = frozenset(word for line in _lines(name) for word in line.split())
        self.stems = frozenset(map(_stems.__getitem__, self.words))
        self._unspaced = re.compile("|".join(sorted(filter(_UNSPACED_RUN.match, self.words))) or "(?!)")

    def within(self, runs: str) -> set[str]:
        """The list's words in text that has no spaces to find them by."""
        return set(self._unspaced.findall(runs))


@cache
def word_list(name: str) -> WordList:
    return WordList(name)


@cache
def _concepts() -> tuple[str, ...]:
    return tuple(concept for line in _lines("concepts") for concept in line.split(", "))


def concepts_in(text: str) -> set[str]:
    """They are found as plain text, since some are phrases and many languages glue on prefixes and endings."""
    return set(filter(text.lower().__contains__, _concepts()))


def _lines(name: str) -> list[str]:
    lines = (files(__package__) / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


class Words:
    """The words of one message. Loops over them are left to `map` and `filter`, which take half the time."""

    def __init__(self, text: str) -> None:
        if text.isascii():
            self.runs, self.words = "", text.translate(_ASCII_SEPARATORS).split()
        else:
            self.runs, self.words = " ".join(_UNSPACED_RUN.findall(text)), _WORD.findall(_UNSPACED_RUN.sub(" ", text))

    def exactly(self, name: str) -> set[str]:
        listed = word_list(name)
        return listed.within(self.runs) | listed.words.intersection(map(str.lower, self.words))

    def inflected(self, name: str) -> set[str]:
        listed = word_list(name)
        return listed.within(self.runs) | listed.stems.intersection(map(_stems.__getitem__, self.words))

    def identifiers(self) -> set[str]:
        """Names in camelCase or snake_case, which two tasks seldom share by chance."""
        return set(compress(self.words, map(is_, map(type, self._terms), repeat(_NameParts))))

    def terms(self) -> Counter[str]:
        """Stems that say something about the topic. Unspaced scripts give pairs of characters."""
        found = Counter(chain.from_iterable(self._terms))
        common = word_list("common").words
        for run in _FILLER_CHARACTERS.sub(" ", self.runs).split():
            found.update(pair for pair in map(str.__add__, run, run[1:]) if pair not in common)
        return found

    @cached_property
    def _terms(self) -> list[tuple[str, ...]]:
        """Looking up each word is the splitter's largest cost, so it is done once."""
        return list(map(_terms.__getitem__, self.words))


class _NameParts(tuple[str, ...]):
    """The terms of a name in camelCase or snake_case."""

    __slots__ = ()


@Remembered
def _stems(word: str) -> str:
    return sys.intern((_ENGLISH_ENDING if word.isascii() else _RUSSIAN_ENDING).sub("", word.lower())[:_STEM_LENGTH])


@Remembered
def _terms(word: str) -> tuple[str, ...]:
    is_name = _COMPOUND_NAME.search(word) and word.lower() not in word_list("technologies").words
    parts = _NAME_PART.findall(word) if is_name else [word]
    stems = (_stems[part] for part in parts if len(part) > 1 and part[0].isalpha())
    return (_NameParts if is_name else tuple)(term for term in stems if term not in word_list("common").stems)


@Remembered
def specificity(term: str) -> float:
    """How much sharing a term says. The word lists stand in for its rarity, which would need a corpus."""
    if any(term in word_list(name).stems for name in ("programming", "technologies", "everyday")):
        return GENERIC
    return 0.5 if _UNSPACED_RUN.match(term) else 1.0  # Pairs of characters overlap, so a word counts twice.


@Remembered
def _damped(count: int) -> float:
    return 1 + math.log(count)


def weighted(terms: Mapping[str, int]) -> dict[str, float]:
    weights = map(mul, map(specificity.__getitem__, terms), map(_damped.__getitem__, terms.values()))
    return dict(zip(terms, weights, strict=True))
