"""The demo's model-written chats, a TOML file each in `conversations/`, with the marks that its example raters give."""

import json
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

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


def write_openai_messages(path: Path) -> None:
    """Writes the chats as a JSON Lines file that `import` reads."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for chat in (each.conversation for each in demo_chats()):
            messages = [
                {"role": role, "content": content}
                for turn in chat.turns
                for role, content in (("user", turn.prompt), ("assistant", turn.reply))
            ]
            print(json.dumps({"id": chat.id, "model": chat.model, "messages": messages}, ensure_ascii=False), file=file)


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
