"""The demo's model-written chats, a TOML file each in `conversations/`, with the marks that its example raters give."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from smellsort.chat import Conversation, Turn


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


def demo_chats() -> list[DemoChat]:
    found = sorted((files(__package__) / "conversations").iterdir(), key=lambda file: file.name)
    return [_chat(file.name.removesuffix(".toml"), file.read_text(encoding="utf-8")) for file in found]


def _chat(name: str, text: str) -> DemoChat:
    document = tomllib.loads(text)
    turns, marks = [], []
    sessions: dict[str, list[int]] = {}
    for number, turn in enumerate(document["turns"], 1):
        turns.append(Turn(number, turn["prompt"], turn["reply"]))
        marks += [ExampleMark(number, **mark) for mark in turn.get("marks", [])]
        sessions.setdefault(turn.get("session", "A"), []).append(number)
    sessions.pop("none", None)
    return DemoChat(Conversation(name, tuple(turns), document["model"]), list(sessions.values()), marks)
