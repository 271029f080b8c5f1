"""One block of code, reduced to the statements that can be compared across turns."""

import re
from functools import cached_property
from itertools import pairwise

from smellsort.detection.rules.outline import Definition, Outline, outline
from smellsort.languages import guess_language, tag_language

_COMMENT_LINE = re.compile(
    r"#(?!include|define|if|endif|pragma|\[|[\w-]+\s*\{)|//|/\*|\*(?:\s|/|$)|<!--|--\s|'\s|%\s|\{/\*"
)
_TRAILING_COMMENT = re.compile(r"\s(?:#|//|--)\s.*|(?<=[;{])\s*//.*|/\*.*?\*/")
_ELISION = re.compile(
    r"\.\.\.|…|rest of|remain|unchanged|existing|same as|as before|previous|omitted"
    r"|other (?:\w+ )?(?:code|method|function|import)"
    r"|code (?:goes )?here|省略|其他|其余|不变|остальн|без изменени|resto d|reste d|restlich|생략"
)
_IMPORT = re.compile(r"import|from[\w.]+import|#include|using[A-Zn][\w.]+;?$|use[\w:\\]+|package|<\?php|.*=require\(")
_WORD_CHARACTER = re.compile(r"\w")
_WORD = re.compile(r"[^\W_]+")
_TRIPLE_QUOTES = ('"""', "'''")
# Generated data and minified code are no use to the rules, and slow to parse.
_LONGEST_LINE = 1000
_LONGEST_PARSED = 200_000


def statement_of(line: str) -> str:
    """A line without its comment, spacing and choice of quotes; empty if nothing with a word in it is left."""
    line = line.strip()[:_LONGEST_LINE]
    if not line or _COMMENT_LINE.match(line):
        return ""
    if "#" in line or "/" in line or "--" in line:
        line = _TRAILING_COMMENT.sub("", line)
    return "".join(line.split()).replace("'", '"').rstrip(";{,") if _WORD_CHARACTER.search(line) else ""


def is_import(statement: str) -> bool:
    return bool(_IMPORT.match(statement))


def kindred(language: str) -> set[str]:
    return next((kin for kin in ({"C", "C++"}, {"JavaScript", "TypeScript"}) if language in kin), {language})


class Listing:
    """A block of a reply, or what an agent wrote to a `file`. An edit of a part of the file has what it `replaced`."""

    def __init__(self, code: str, tag: str = "", *, file: str = "", replaced: "Listing | None" = None) -> None:
        self.code, self.file, self.replaced = code, file, replaced
        self.tagged_language = tag_language(tag)
        self.lines = code.split("\n")

    @cached_property
    def language(self) -> str:
        return self.tagged_language or guess_language(self.code)

    def may_be_version_of(self, other: "Listing") -> bool:
        return not (self.file and other.file) or self.file == other.file

    def is_own(self, row: int) -> bool:
        """Whether the row was written now, and is not one that an edit only repeats to find its place."""
        return not self.replaced or self.lines[row] not in self.replaced.lines

    def may_share_language(self, other: "Listing") -> bool:
        """A guess from a few lines counts for nothing, and some languages pass for each other."""
        if not all(each.tagged_language or len(each.rows) > 8 for each in (self, other)):
            return True
        return other.language in kindred(self.language)

    @cached_property
    def rows(self) -> dict[int, str]:
        """The statement on each row that has one. Docstrings count as comments."""
        rows, in_docstring = {}, False
        for row, line in enumerate(self.lines):
            if in_docstring or (line.lstrip().startswith(_TRIPLE_QUOTES) and self._follows_a_header(row)):
                in_docstring ^= sum(map(line.count, _TRIPLE_QUOTES)) % 2 == 1
            elif statement := statement_of(line):
                rows[row] = statement
        return rows

    @cached_property
    def sequence(self) -> list[str]:
        return list(self.rows.values())

    @cached_property
    def statements(self) -> frozenset[str]:
        return frozenset(self.sequence)

    @cached_property
    def syntax(self) -> tuple[int, ...]:
        """What statements leave out, and a fix may consist of: the brackets, and in Python the steps of indentation."""
        indents = [len(self.lines[row]) - len(self.lines[row].lstrip()) for row in self.rows]
        steps = ((b > a) - (b < a) for a, b in pairwise(indents)) if self.language == "Python" else ()
        return (*map(self._without_comments().count, "(){}[];"), *steps)

    @cached_property
    def elision(self) -> str:
        """The first line that stands for code left out, such as `# ... rest unchanged`."""
        remarks = (line.strip() for row, line in enumerate(self.lines) if row not in self.rows)
        return next((remark for remark in remarks if _ELISION.search(remark.lower())), "")

    @cached_property
    def outline(self) -> Outline:
        if len(self.code) > _LONGEST_PARSED:
            return Outline((), ())
        return outline("\n".join(line[:_LONGEST_LINE] for line in self.lines), self.language)

    def body(self, definition: Definition) -> list[str]:
        return [self.rows[row] for row in range(definition.first_row + 1, definition.last_row + 1) if row in self.rows]

    def quote(self, row: int | None = None) -> str:
        """A row as it was written; by default the first that is no import."""
        if row is None:
            row = next((row for row, statement in self.rows.items() if not is_import(statement)), min(self.rows))
        return self.lines[row].strip()[:200]

    def quote_of(self, statement: str) -> str:
        return self.quote(next(row for row, other in self.rows.items() if other == statement))

    def shares(self, other: "Listing") -> float:
        """The part of this listing's statements that the other has too."""
        return len(self.statements & other.statements) / len(self.statements)

    def _without_comments(self) -> str:
        lines = (line for row, line in enumerate(self.lines) if row in self.rows or not _WORD.search(line))
        return "\n".join(_TRAILING_COMMENT.sub("", line.strip()[:_LONGEST_LINE]) for line in lines)

    def _follows_a_header(self, row: int) -> bool:
        return row == 0 or self.lines[row - 1].rstrip().endswith(":")
