"""Examples in OpenAI's chat format that teach a model to label the last turn of a session."""

from collections.abc import Callable, Iterator
from typing import Any

from corpus.contents.disclosure import Shown
from corpus.contents.records import as_text, codes_in, is_settled
from smellsort.chat import Turn
from smellsort.codebook import Codebook
from smellsort.codebook.lineage import State
from smellsort.codebook.questions import session_codes
from smellsort.digest import digest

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
        yield {
            "messages": [
                {"role": "system", "content": f"{_TASK}\n\n{rules}"},
                {"role": "user", "content": as_text(transcript)},
                {"role": "assistant", "content": as_text({"labels": labels})},
            ]
        }


def _told(turn: Turn, hide: Callable[[str], str]) -> dict[str, Any]:
    told = {"turn": turn.number, "user": hide(turn.prompt), "assistant": hide(turn.reply)}
    steps = [entry.as_json() for entry in digest(turn, hide) if entry.kind]
    return told | {"steps": steps} if steps else told
