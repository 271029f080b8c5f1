"""The demo's model-written chats, a TOML file each in `conversations/`, with the marks that its example raters give."""

import json
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime, time
from importlib.resources import files
from typing import Any, cast

from smellsort.chat import Conversation, Outcome, Step, Turn

# By the key of an entry in a turn's `course`: its tool, and the keys that hold the tool's arguments.
_TOOLS = {
    "read": ("Read", {"file_path": "read"}),
    "search": ("Grep", {"pattern": "search"}),
    "edit": ("Edit", {"file_path": "edit", "old_string": "old", "new_string": "new"}),
    "run": ("Bash", {"command": "run"}),
}


@dataclass(frozen=True)
class ExampleMark:
    """Both raters give it, unless it is `only_by` one. Then `verdict` is the expert's reason why it `stands` or not."""

    turn: int
    code: str
    quote: str
    note: str
    earlier_turn: int | None = None
    only_by: str = ""
    verdict: str = ""
    stands: bool = True


@dataclass(frozen=True)
class DemoChat:
    conversation: Conversation
    sessions: list[list[int]]
    marks: list[ExampleMark]
    # By a session's first turn, the kind of software that raters A and B take it for. The expert agrees with A.
    kinds: dict[int, dict[str, str]]


def demo_chats() -> list[DemoChat]:
    found = sorted((files(__package__) / "conversations").iterdir(), key=lambda file: file.name)
    return [_chat(file.name.removesuffix(".toml"), file.read_text(encoding="utf-8")) for file in found]


def _chat(name: str, text: str) -> DemoChat:
    document = tomllib.loads(text)
    turns, marks, kinds = [], [], {}
    sessions: dict[str, list[int]] = {}
    for number, turn in enumerate(document["turns"], 1):
        reply, steps = _course(turn["course"]) if "course" in turn else (turn["reply"], ())
        turns.append(Turn(number, turn["prompt"], reply, steps))
        marks += [ExampleMark(number, **mark) for mark in turn.get("marks", [])]
        sessions.setdefault(turn.get("session", "A"), []).append(number)
        if "kind" in turn:
            kinds[number] = {"A": turn["kind"], "B": turn.get("kind_for_b", turn["kind"])}
    sessions.pop("none", None)
    about = {"started_at": datetime.combine(document["day"], time(12), UTC), "metadata": document["metadata"]}
    conversation = Conversation(name, tuple(turns), document["model"], document.get("system", ""), **about)
    return DemoChat(conversation, list(sessions.values()), marks, kinds)


def _course(entries: list[dict[str, str]]) -> tuple[str, tuple[Step, ...]]:
    """An agent's reply, and its calls with their results."""
    said: list[str] = []
    steps: list[Step] = []
    for number, entry in enumerate(entries):
        if "say" in entry:
            said.append(entry["say"])
            continue
        tool, arguments = next(_TOOLS[verb] for verb in entry if verb in _TOOLS)
        call = json.dumps({name: entry[key] for name, key in arguments.items()}, ensure_ascii=False)
        result = entry.get("found") or entry.get("output", "")
        place: dict[str, Any] = {"at": len("\n\n".join(said)), "call_id": f"call-{number}"}
        steps.append(Step("call", tool, call, **place))
        steps.append(Step("result", tool, result, outcome=cast(Outcome, entry.get("outcome", "done")), **place))
    return "\n\n".join(said), tuple(steps)
