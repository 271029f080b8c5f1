"""Words as the search sees them. Both databases get text cut by the same rules, so they find the same chats."""

import re
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits, whitespace

from smellsort.scripts import HANGUL, UNSPACED

MAX_TERMS = 12
MAX_WORD_CHARACTERS = 100
# Chinese, Japanese and Thai have no spaces. Each character is a word, and a query for several is a phrase.
_UNSPACED_LETTER = rf"[{UNSPACED}{HANGUL}](?<=[^\W\d])"
# These begin with plain characters and look behind afterwards, which is found many times faster.
_UNSPACED_RUN = re.compile(f"{_UNSPACED_LETTER}(?:{_UNSPACED_LETTER})*")
_PLUS_PLUS = re.compile(r"\+\+(?<=c\+\+)(?<![^\W_]c\+\+)")
_SHARP = re.compile(r"#(?<=[cf]#)(?<![^\W_][cf]#)")
_SIGNED = {"c++": "cplusplus", "c#": "csharp", "f#": "fsharp"}
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z](?<=[a-z0-9][A-Z])")
_SHAPES = {"A": ascii_uppercase, "a": ascii_lowercase + digits, " ": whitespace}
_SHAPE = bytes(ord(next((shape for shape, kind in _SHAPES.items() if chr(c) in kind), ".")) for c in range(256))
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


def _spaced(text: str) -> str:
    text = text.lower()
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)
    if "+" in text:
        text = _PLUS_PLUS.sub("plusplus ", text)
    return _SHARP.sub("sharp ", text) if "#" in text else text


def words(text: str) -> list[str]:
    return _WORD.findall(_spaced(text))


def indexable(text: str) -> str:
    """The text, followed by the parts of its camel-case names, so that `element` finds `getElementById`."""
    shape, names, end = text.encode("ascii", "replace").translate(_SHAPE) + b" ", set(), 0
    while (hump := shape.find(b"aA", end)) >= 0:
        start, end = shape.rfind(b" ", 0, hump) + 1, shape.index(b" ", hump)
        names.add(text[start:end])
    parts = _HUMP.sub(lambda hump: f" {hump[0]}", " ".join(sorted(names)))
    return f"{_spaced(text)} {_spaced(parts)}"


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
