"""Syntax colours from Pygments, within a limit of time."""

import re
import time
from functools import cache
from typing import Any

from smellsort.languages import guess_language, tag_language

Colour = tuple[int, int, str]

MAX_CHARACTERS = 40_000
SECONDS_A_MESSAGE = 0.4

# A fence's tag is a stranger's text. It must not choose among all of Pygments' lexers, as some backtrack badly.
_LEXERS = {
    "Batch": "batch", "C": "c", "C#": "csharp", "C++": "cpp", "Config": "ini", "CSS": "css", "Dart": "dart",
    "Dockerfile": "docker", "GDScript": "gdscript", "GLSL": "glsl", "Go": "go", "Groovy": "java",
    "Haskell": "haskell", "HTML": "html", "Java": "java", "JavaScript": "javascript", "JSON": "json",
    "Julia": "julia", "Kotlin": "kotlin", "LaTeX": "tex", "Lua": "lua", "Makefile": "make", "MATLAB": "matlab",
    "MQL": "cpp", "Perl": "perl", "PHP": "php", "PowerShell": "powershell", "Python": "python", "R": "r",
    "Ruby": "ruby", "Rust": "rust", "Scala": "scala", "Shell": "bash", "Solidity": "solidity", "SQL": "sql",
    "Swift": "swift", "TypeScript": "typescript", "Visual Basic": "vbnet", "XML": "xml", "YAML": "yaml",
}  # fmt: skip

# The first that fits wins. The classes are coloured in chat.css.
_CLASSES = {
    "Comment.Preproc": "k", "Comment": "c", "Keyword.Type": "t", "Keyword": "k", "Operator.Word": "k",
    "Literal.String": "s", "Literal.Number": "n", "Name.Function": "f", "Name.Decorator": "f", "Name.Class": "t",
    "Name.Builtin": "t", "Name.Tag": "k", "Name.Attribute": "f",
}  # fmt: skip

# The clock is read between tokens, so it cannot stop one slow match. Those need a long line or a long blank.
_UNLIKE_CODE = re.compile(r"^[^\n]{1000}|(?<!\s)\s{200}", re.MULTILINE)


class Highlighter:
    """Colours the blocks of one message. When its time is spent, the rest stay plain."""

    def __init__(self, seconds: float = SECONDS_A_MESSAGE) -> None:
        self._seconds_left = seconds

    def colours(self, code: str, tag: str) -> list[Colour]:
        """Ordered stretches of `code`, each with a CSS class."""
        if self._seconds_left <= 0 or len(code) > MAX_CHARACTERS or _UNLIKE_CODE.search(code):
            return []
        name = _LEXERS.get(tag_language(tag) if tag else guess_language(code))
        if not name:
            return []
        lexer = _lexer(name)
        deadline = time.thread_time() + self._seconds_left
        found = _scan(lexer, code.replace("\r", " ") + "\n", deadline)
        self._seconds_left = deadline - time.thread_time()
        return found


def _scan(lexer: Any, code: str, deadline: float) -> list[Colour]:
    found: list[Colour] = []
    position = 0
    # `get_tokens` would rewrite line ends and strip blank lines, and so shift offsets.
    for count, (_, kind, value) in enumerate(lexer.get_tokens_unprocessed(code)):
        if not code.startswith(value, position) or (count % 8 == 0 and time.thread_time() > deadline):
            break
        end = position + len(value)
        if value and (css := _css_class(kind)):
            joins_last = found and found[-1][1:] == (position, css)
            found.append((found.pop()[0] if joins_last else position, end, css))
        position = end
    return found


@cache
def _lexer(name: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name, startinline=True)


@cache
def _css_class(kind: tuple[str, ...]) -> str:
    path = ".".join(kind) + "."
    return next((css for prefix, css in _CLASSES.items() if path.startswith(prefix + ".")), "")
