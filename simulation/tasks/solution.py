"""The code to test, picked out of a model's replies."""

import re
import textwrap
from collections.abc import Sequence

from simulation.tasks.task import Task
from smellsort.code_blocks import code_blocks

_PYTHON_TAGS = ("", "python", "python3", "py")
_DEFINED = re.compile(r"^(?:(?:async def|def|class) +(\w+)|(\w+) *(?::[^=\n]+)?=(?!=))", re.MULTILINE)
_IMPORTS_ONLY = re.compile(r"(?:[ \t]*+(?:(?:import|from) [^\n]*+|#[^\n]*+)?\n)*+")


def has_code(reply: str) -> bool:
    return bool(code_blocks(reply) or re.search(r"^(?:def|class) \w+[(:]", reply, re.MULTILINE))


def solution_sources(task: Task, replies: Sequence[str]) -> list[str]:
    """The newest block that defines each entry point, and the blocks that those need, in the order of the chat.

    Blocks that only show how to use the code are left out. Nothing within a block is changed.
    """
    pieces = [piece for reply in replies for piece in _pieces(reply)]
    blocks = [textwrap.dedent(piece) for piece in pieces]
    chosen = _needed(blocks, task.entry_points)
    if not chosen and task.preamble and pieces:
        return [_completed(task.preamble, pieces[0])]
    if not task.entry_points:
        chosen = {place for place, block in enumerate(blocks) if re.search(r"^(?:def|class) ", block, re.MULTILINE)}
    chosen |= {place for place, block in enumerate(blocks) if _IMPORTS_ONLY.fullmatch(block + "\n")}
    return [task.preamble, *(blocks[place] for place in sorted(chosen))]


def _pieces(reply: str) -> list[str]:
    blocks = code_blocks(reply)
    return [block.code for block in blocks if block.tag in _PYTHON_TAGS] if blocks else [reply]


def _needed(blocks: list[str], entry_points: Sequence[str]) -> set[int]:
    defined = [{function or variable for function, variable in _DEFINED.findall(block)} for block in blocks]
    chosen: set[int] = set()
    wanted = list(entry_points)
    while wanted:
        name = wanted.pop()
        places = [place for place, names in enumerate(defined) if name in names]
        if name not in entry_points:
            # A local variable shares its name with those of an example, so helpers are sought only among definitions.
            helper = re.compile(rf"^(?:(?:async def|def|class) +{name}\b|(?=[A-Z_]+\b){name} *[:=])", re.MULTILINE)
            places = [] if chosen.intersection(places) else [place for place in places if helper.search(blocks[place])]
        if places and places[-1] not in chosen:
            chosen.add(places[-1])
            wanted += sorted(set(re.findall(r"\w+", blocks[places[-1]])))
    return chosen


def _completed(preamble: str, body: str) -> str:
    """A reply with only the function's body, whose indentation a server may have trimmed."""
    body = body.strip("\n")
    for indented in (body, f"    {body}") if body.startswith((" ", "\t")) else (f"    {body}",):
        try:
            compile(source := f"{preamble.rstrip()}\n{indented}", "solution.py", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return source
    return f"{preamble.rstrip()}\n{textwrap.indent(textwrap.dedent(body), '    ')}"
