"""What InCE's agent is shown of a chat. Less than all of it, since every turn pays for it again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from smellsort.chat import Edit, Turn
from smellsort.code_blocks import code_blocks, prose
from smellsort.diffs import diff_lines
from smellsort.digest import shortened

_REPLY_CHARACTERS = 1500
_PROMPT_CHARACTERS = 500
_EARLIER_PROMPTS = 8
_DIFF_CHARACTERS = 6000
_DEFINITION = re.compile(
    r"^\s*(?:(?:export|public|private|protected|static|async|pub)\s+)*"
    r"(?:def|class|function|func|fn|interface|struct|enum|type|const)\b.*|^\s*\w[\w<>\[\]*&:, ]* \w+\(.*\)\s*\{?$",
    re.MULTILINE,
)
_MIN_LINE_LENGTH = 6


def tagged(sections: Mapping[str, str]) -> str:
    return "\n\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in sections.items() if text)


def outline(reply: str) -> str:
    """A long reply keeps the ends of its prose, and the first line of each definition."""
    if len(reply) <= _REPLY_CHARACTERS:
        return reply
    heads = [line.rstrip() for block in code_blocks(reply) for line in _DEFINITION.findall(block.code)]
    if not heads:
        return shortened(reply, _REPLY_CHARACTERS)
    defined = shortened("\n".join(heads), _REPLY_CHARACTERS)
    return f"{shortened(prose(reply), _REPLY_CHARACTERS // 2)}\n\n[Its code, without the bodies:]\n{defined}"


def earlier_messages(turns: Sequence[Turn]) -> str:
    """The user's first message, which sets the task, and their latest ones."""
    shown = [*turns[:1], *turns[1:][-_EARLIER_PROMPTS:]]
    return "\n".join(f"{turn.number}. {shortened(turn.prompt, _PROMPT_CHARACTERS)}" for turn in shown)


def changes(turns: Sequence[Turn]) -> str:
    """What the last reply does to the code that the chat held before it, as diffs."""
    before = [*turns[:-1], replace(turns[-1], reply="")]
    earlier = [(turn.number, code) for turn in before for code in _code_in(turn.prompt, turn.reply)]
    return "\n\n".join(text for code in _code_in(turns[-1].reply) for text in _changes_of(code, earlier))


def _code_in(*texts: str) -> list[str]:
    return [block.code for text in texts for block in code_blocks(text)]


def _lines(code: str) -> set[str]:
    return {line for line in map(str.strip, code.split("\n")) if len(line) >= _MIN_LINE_LENGTH}


def _changes_of(code: str, earlier: Sequence[tuple[int, str]]) -> Iterator[str]:
    now = _lines(code)
    versions = [(number, old) for number, old in earlier if _is_version(_lines(old), now)]
    if not versions:
        return
    # A snippet may have patched the whole file since that was last shown.
    whole = max(reversed(versions), key=lambda version: 2 * len(_lines(version[1]) & now) >= len(now))
    for number, old in dict.fromkeys([whole, versions[-1]]):
        diff = "\n".join(f"{line.sign}{line.text}" for line in diff_lines(Edit("", old, code)) if line.sign != " ")
        shown = "(the same)" if old == code else shortened(diff, _DIFF_CHARACTERS)
        yield f"Against the code of turn {number}:\n{shown}"
    last_number, last = versions[-1]
    older = set().union(*(_lines(old) for _, old in versions[:-1]))
    if _lines(last) - now and (back := (now & older) - _lines(last)):
        lines = shortened("\n".join(sorted(back)), _PROMPT_CHARACTERS * 2)
        yield f"Lines of an older version, which the code of turn {last_number} did not have:\n{lines}"


def _is_version(old: set[str], new: set[str]) -> bool:
    return len(old & new) >= max(1, min(len(old), len(new)) / 4)
