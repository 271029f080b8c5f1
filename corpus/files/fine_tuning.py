"""Examples in OpenAI's chat format that teach a model to label the last turn of a session."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

from corpus.contents.disclosure import Shown
from corpus.contents.records import as_text, codes_in, is_settled
from smellsort.chat import Turn
from smellsort.codebook import Codebook
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import session_codes
from smellsort.digest import digest, shortened

# OpenAI cuts an example at 65,536 tokens from its end, where the label is. A token of code is seldom under 2.5 bytes.
_MAX_BYTES = 160_000
_MIN_LENGTH = 100
_TASK = (
    "You are given a coding session between a user and an assistant, as JSON. Label its last turn with every code "
    'below that applies. Answer with JSON such as {"labels": []}.'
)


def examples(book: Codebook, shown: Shown) -> Iterator[dict[str, Any]]:
    """One for each settled turn with text. It shows no later turn, and asks only about the codes that were assessed."""
    sessions = {session["id"]: session["turns"] for session in shown.record["sessions"]}
    of_session = session_codes(book.questions)
    told = {number: _told(turn, shown.hide) for number, turn in shown.stored.items()}
    for turn in filter(is_settled, [] if shown.withheld else shown.record["turns"]):
        # A session's codes cannot be told from its first turn.
        codes = [book[key] for key in codes_in(turn, State.PRESENT, State.ABSENT) if key not in of_session]
        if not codes:
            continue
        labels = [key for key in codes_in(turn, State.PRESENT) if key not in of_session]
        rules = "\n".join(f"{code.key}: {' '.join((code.definition or code.name).split())}" for code in codes)
        transcript = [told[number] for number in sessions[turn["session_id"]] if number <= turn["turn"]]
        task, answer = f"{_TASK}\n\n{rules}", as_text({"labels": labels})
        room = _MAX_BYTES - len(task.encode()) - len(answer.encode())
        yield {
            "messages": [
                {"role": "system", "content": task},
                {"role": "user", "content": as_text(_within(transcript, room))},
                {"role": "assistant", "content": answer},
            ]
        }


def _within(transcript: list[dict[str, Any]], room: int) -> list[dict[str, Any]]:
    """The latest turns that fit. If the last one alone does not, it loses the middle of its texts and steps."""
    sizes = accumulate(len(as_text(turn).encode()) + len(", ") for turn in reversed(transcript))
    if fitting := sum(size <= room for size in sizes):
        return transcript[-fitting:]
    last = transcript[-1]
    length = max(map(len, map(as_text, last.values()))) // 2
    if length < _MIN_LENGTH:
        return [last]
    halved = {name: _shortened(value, length) if name != "turn" else value for name, value in last.items()}
    return _within([halved], room)


def _shortened(value: str | list[Any], length: int) -> str | list[Any]:
    if isinstance(value, str):
        return shortened(value, length)
    kept = len(value) // 4
    return value if len(as_text(value)) <= length else [*value[:kept], *value[len(value) - kept :]]


def _told(turn: Turn, hide: Callable[[str], str]) -> dict[str, Any]:
    told = {"turn": turn.number, "user": hide(turn.prompt), "assistant": hide(turn.reply)}
    steps = [entry.as_json() for entry in digest(turn, hide) if entry.kind]
    return told | {"steps": steps} if steps else told
