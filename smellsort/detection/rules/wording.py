"""Telling words from code where no fence does, and reducing them to terms that can be compared in any script."""

import re
from itertools import filterfalse

from smellsort.unfenced import may_be_code

_SPACELESS = "\u3040-\u30ff\u4e00-\u9fff"
_SPACELESS_RUN = re.compile(f"[{_SPACELESS}]+")
_LETTER = rf"[^\W\d_{_SPACELESS}]"
_STEM = re.compile(rf"({_LETTER}{{3,6}}|\d\d+){_LETTER}*+")
_ASCII_STEM = re.compile(r"([a-z]{3,6}|[0-9]{2,})[a-z]*+")
_BEFORE_CODE = re.compile(
    r"(?!import|from|public|private|static|export|async|for |if )((?:[^\W\d_]+[,.:]? ){3,}|[^\x00-\x7f]{4,})"
)
_AFTER_CODE = re.compile(
    r"[;})>][\s.]*+((?!as |for |in |if |else|throws |const|from )"
    rf"(?:(?<=\s)|(?=[^\x00-\x7f])|(?<=\.\.))(?:[^;{{}}()<>=]{{8,}}|[{_SPACELESS}]{{2,}}\W*))$"
)
_LONGEST_LINE = 1000


def letters(text: str) -> int:
    """The length in letters of an alphabet, of which a Chinese or Japanese character is worth three."""
    return len(text) if text.isascii() else len(text) + 2 * sum(map(len, _SPACELESS_RUN.findall(text)))


def terms(text: str) -> frozenset[str]:
    """Word stems, numbers, and pairs of characters in scripts that have no spaces."""
    words = set(text.lower().split())
    foreign = " ".join(filterfalse(str.isascii, words))
    pairs = (run[at : at + 2] for run in _SPACELESS_RUN.findall(foreign) for at in range(len(run) - 1))
    return frozenset(_ASCII_STEM.findall(" ".join(filter(str.isascii, words)))).union(_STEM.findall(foreign), pairs)


def plain(text: str) -> str:
    return text.lower().replace("’", "'")


def own_words(line: str) -> str:
    """A line of a prompt, without any code that was pasted on it."""
    line = line.rstrip()[-_LONGEST_LINE:] if line.startswith((" ", "\t")) else line.rstrip()
    if not may_be_code(line):
        return line
    if "# " in line or "//" in line:
        return ""
    around = _BEFORE_CODE.match(line) or _AFTER_CODE.search(line[-200:])
    return around[1] if around else ""
