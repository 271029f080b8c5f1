"""Taking out of a note the passages that it copied from a chat, and leaving the writer's own words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from smellsort.masking import find_secrets
from smellsort.scripts import UNSPACED

GAP = "[…]"
RUN = 5
# In Thai, Japanese and Chinese each character counts as a word.
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_QUOTED = re.compile(r'"[^"\n]+"|“[^“”]+”|„[^„“]+“|«[^«»]+»|「[^「」]+」|`[^`]+`|(?<!\w)[\'‘][^\'‘’\n]+[\'’](?!\w)')


class Passages:
    """A passage is `RUN` words in a row, anything in quotation marks, or a secret, if it stands in one of the texts.

    Letter case, spacing and punctuation make no difference.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._words = "\n".join(map(_spelling, texts))

    def removed_from(self, note: str) -> str:
        kept: list[str] = []
        position = 0
        for start, end in sorted(span for span in _candidates(note) if self._has(note[slice(*span)])):
            if start > position or not kept:
                kept += [note[position:start], GAP]
            position = max(position, end)
        return "".join([*kept, note[position:]])

    def _has(self, passage: str) -> bool:
        spelling = _spelling(passage)
        return bool(spelling.strip()) and spelling in self._words


def _candidates(note: str) -> Iterator[tuple[int, int]]:
    words = list(_WORD.finditer(note))
    yield from ((first.start(), last.end()) for first, last in zip(words, words[RUN - 1 :], strict=False))
    yield from (quoted.span() for quoted in _QUOTED.finditer(note))
    yield from ((secret.start, secret.end) for secret in find_secrets(note))


def _spelling(text: str) -> str:
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFC', text).casefold()))} "
