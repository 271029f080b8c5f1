"""The things that an instruction can be about and that a rule can look for in a reply."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple


class Subject(NamedTuple):
    """`said` is how a user names it, and `shown` how it looks in a reply."""

    said: re.Pattern[str]
    shown: re.Pattern[str]


def _subject(said: str, shown: str) -> Subject:
    return Subject(re.compile(said), re.compile(shown, re.MULTILINE))


_STANDARD = "|".join(sorted(sys.stdlib_module_names))
CONCEPTS = {
    "comments": _subject(
        r"(?:code |inline )?comm?ent(?:s|arios|ários|aires|i)\b|注释|комментари|kommentar|コメント|주석",
        r"(?:^|[ \t])(?:#|//) .*\w",
    ),
    "docstrings": _subject(r"doc ?strings?", r"^[ \t]*(?:\"\"\"|'''|/\*\*|///)"),
    "type hints": _subject(r"type (?:hint|annotation)s?|类型注解|аннотаци", r"def .*(?:\w: ?\w.*\)|->)"),
    "loops": _subject(
        r"(?:for |while )?loops?\b|(?:for)?循环|цикл|bucles?|boucles?|schleife", r"^[ \t]*(?:for|while|foreach)\b"
    ),
    "classes": _subject(r"class(?:es)?\b|oop\b|класс|clases", r"^[ \t]*class \w"),
    "lambdas": _subject(r"lambdas?\b|лямбд", r"\blambda\b|\) ?[=-]>"),
    "global variables": _subject(r"globals?\b|全局变量|глобальн", r"^[ \t]*global \$?\w"),
    "regular expressions": _subject(
        r"regexp?s?\b|regular expression|正则|регулярн|expresiones regulares",
        r"\bre\.[a-z]+\(|\bRegex|\bRegExp|preg_\w+\(|Pattern\.compile|\bregexp?[.:_]",
    ),
    "explanations": _subject(
        r"expla(?:nations?|in)|解释|объяснени|пояснени|explicaci|explica[çt]|erklärung|説明|설명", r"\w.{80}"
    ),
    "outside libraries": _subject(
        r"(?:external|third[- ]party|additional|extra|other) (?:librar|package|module|dependenc)"
        r"|libraries|第三方|сторонн|библиотек\b",
        rf"^[ \t]*(?:from|import) (?!(?:{_STANDARD})\b)[a-z]\w*(?:[\w. ]* import .*|[\w.]*(?: as \w+)?)$",
    ),
    "semicolons": _subject(r"semi-?colons?|分号", r";[ \t]*$"),
    "error handling": _subject(r"(?:error|exception) handling|try[ /-]|异常处理", r"^[ \t]*try\b|\.catch\(|err != nil"),
}
REQUIRABLE = ("comments", "docstrings", "type hints", "semicolons", "error handling")

PROGRAMMING_LANGUAGES = frozenset(
    {"Python", "JavaScript", "TypeScript", "Java", "C", "C++", "C#", "Go", "Rust", "PHP", "Kotlin", "Swift", "Ruby"}
    | {"Dart", "Lua", "MATLAB", "R", "Scala", "Visual Basic", "Pascal", "Perl", "Haskell"}
)

# How code shows a library whose name it seldom spells out.
_TRACES = {
    "numpy": r"np\.", "pandas": r"pd\.", "jquery": r"\$[(.]", "opencv": r"cv2?[.:]", "pytorch": "torch",
    "matplotlib": r"plt\.", "tensorflow": r"tf\.|keras", "scikit-learn": "sklearn", "beautifulsoup": "bs4",
    "pillow": r"PIL\b", "tkinter": r"tk\.", "linq": r"\.(?:Where|Select|OrderBy)\(", "pyqt": r"PyQt\d",
}  # fmt: skip
# A name is not followed by more of a noun phrase.
_NAME_ENDS = re.compile(
    r" ?(?:librar|module|package|framework|function|method|keyword|[^\w ]|[^\x00-\x7f]|$)"
    r"| (?:to|for|in|at|here|please|anymore|again|because|as|since|but|that|so|this|para|pour|\w+$)\b"
)
_IMPORT_LINE = r"^[ \t]*(?:import|from|#include|using|use|require|.*\brequire\(|.*<script)\b[^\n]*?"


@lru_cache(maxsize=1024)
def trace_of(name: str, *, as_any_word: bool = False) -> re.Pattern[str]:
    """Matches where code imports, calls or otherwise uses something by this name. A ban may be on a keyword too."""
    word = rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z_])"
    uses = [word] if as_any_word else [_IMPORT_LINE + word, rf"{word}(?:[.(<]|::)"]
    if name in _TRACES:
        uses.append(rf"(?<!\w)(?:{_TRACES[name]})")
    return re.compile("|".join(uses), re.IGNORECASE | re.MULTILINE)


def is_technical_name(name: str, phrase: str) -> bool:
    """Whether a word after `use` or `without` names a library or function, and is not just the next word."""
    if len(name) < 2 or name in _COMMON_WORDS:
        return False
    return name in _TRACES or bool(_NAME_ENDS.match(phrase, len(name)))


_COMMON_WORDS = frozenset(
    """it this that these those them the an to in on of for from as is be me my your you our one all some other same
    more new code data file files list text error errors main function functions method name value values time user
    input output result string number line api class object type test example model image table order any external
    such third-party standard built-in which what following above and or not only each""".split()  # noqa: SIM905
)
