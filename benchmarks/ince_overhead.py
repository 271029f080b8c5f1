"""How many calls and how much text InCE adds to a chat, when nothing needs a repair.

Run as `python -m benchmarks.ince_overhead CHATS`. No model is called: each real reply stands for the draft, and the
agent finds nothing. Its pool is therefore empty, and a real one would add a line for each constraint.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from smellsort import Conversation
from smellsort.code_blocks import code_blocks
from smellsort.ince import InCE, Options
from smellsort.llm import Endpoint, ModelClient, Reply
from smellsort.llm.connection import Connection
from smellsort.readers import read_chats

_NOTHING = {"smell": "none", "question": ""} | {
    name: [] for name in ("statements", "withdrawals", "conflicts", "checklist", "may_change", "breaches")
}


class Replay(Connection):
    def __init__(self) -> None:
        super().__init__(Endpoint("replay", ""))
        self.reply, self.calls, self.characters = "", 0, 0

    def send(self, request: dict[str, Any]) -> tuple[dict[str, Any], Reply]:
        self.calls += 1
        self.characters += sum(len(message["content"]) for message in request["messages"])
        return request, Reply(json.dumps(_NOTHING) if "schema" in request else self.reply, "replay", "stop", 0, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chats", type=Path)
    chats = [each for each in read_chats(parser.parse_args().chats) if isinstance(each, Conversation)]
    coding = [chat for chat in chats if len(chat.turns) > 1 and any(code_blocks(turn.reply) for turn in chat.turns)]
    replay, turns, plain = Replay(), 0, 0
    for chat in coding:
        wrapped, history = InCE(ModelClient(replay, "replay"), options=Options(repair=False)), 0
        for turn in chat.turns:
            replay.reply = turn.reply
            wrapped.send(turn.prompt)
            turns, plain = turns + 1, plain + history + len(turn.prompt)
            history += len(turn.prompt) + len(turn.reply)
    print(f"{len(coding)} chats, {turns} turns: {replay.calls / turns:.1f} calls a turn")
    print(f"{replay.characters / plain:.1f} times the text that the chats send without InCE")


if __name__ == "__main__":
    main()
