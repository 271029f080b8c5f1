"""Words as the search sees them. Both databases get text cut by the same rules, so they find the same chats."""

import re
from dataclasses import dataclass

from smellsort.scripts import HANGUL, UNSPACED

MAX_TERMS = 12
MAX_WORD_CHARACTERS = 100
# Chinese, Japanese and Thai have no spaces. Each character is a word, and a query for several is a phrase.
_UNSPACED_RUN = re.compile(rf"(?:(?=[^\W\d])[{UNSPACED}{HANGUL}])+")
_UNSPACED = re.compile(f"[{UNSPACED}{HANGUL}]")
_SIGNED = {"c++": "cplusplus", "c#": "csharp", "f#": "fsharp"}
_SIGNED_NAME = re.compile(r"(?<![^\W_])(?:c\+\+|[cf]#)")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z](?<=[a-z0-9][A-Z])")
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


def _spaced(text: str) -> str:
    text = text.lower()
    # The plain set of characters is found many times faster than the runs are.
    if not text.isascii() and _UNSPACED.search(text):
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)
    if "c++" in text or "c#" in text or "f#" in text:
        text = _SIGNED_NAME.sub(lambda name: f"{_SIGNED[name[0]]} ", text)
    return text


def words(text: str) -> list[str]:
    return _WORD.findall(_spaced(text))


def indexable(text: str) -> str:
    """The text, followed by the parts of its camel-case names, so that `element` finds `getElementById`."""
    names: set[str] = set()
    end = 0
    while hump := _HUMP.search(text, end):
        start, end = text.rfind(" ", end, hump.start()) + 1, text.find(" ", hump.end())
        end = len(text) if end < 0 else end
        names.update(filter(_HUMP.search, text[start:end].split()))
    return _spaced(" ".join([text, *(_HUMP.sub(r" \g<0>", name) for name in sorted(names))]))


@dataclass(frozen=True)
class Term:
    """Words that must stand together. One with no words, such as `=>`, is looked for as it is typed."""

    typed: str
    words: tuple[str, ...]
    is_prefix: bool

    @property
    def pattern(self) -> str:
        """A regular expression for where it stands in a text, in the syntax that Python and PostgreSQL share."""
        if not self.words:
            return re.escape(self.typed)
        return r"[\W_]*".join(map(_word_pattern, self.words))


def _word_pattern(word: str) -> str:
    # Spelling out both cases keeps the match independent of the database's locale.
    letters = "".join(f"[{c}{c.upper()}]" if len(c.upper()) == 1 and c.upper() != c else c for c in word)
    signed = [
        f"[{name[0]}{name[0].upper()}]{re.escape(name[1:])}" for name, spelled in _SIGNED.items() if spelled == word
    ]
    return f"(?:{'|'.join([letters, *signed])})"


def parse_query(query: str) -> list[Term]:
    """Nothing is an operator but quotes around a phrase and `*` after a word, so any text is a valid query."""
    typed = [phrase or word for phrase, word in _TERM.findall(query)][:MAX_TERMS]
    return [Term(text, tuple(words(text)), text.endswith("*") and len(text.strip("*")) > 1) for text in typed]
