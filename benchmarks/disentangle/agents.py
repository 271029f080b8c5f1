"""How much the files that turns touch help in splitting agents' logs: `python -m benchmarks.disentangle.agents LOGS`.

Logs have no labels, so two logs stand for two tasks. The score is the F1 of putting two turns in one session.
"""

import random
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from benchmarks.labelled import conversations
from smellsort.chat import Turn
from smellsort.disentangle import local, split_locally

SPLICES = 200


def pair_f1(splices: list[tuple[list[Turn], list[int]]]) -> float:
    right = wrong = 0
    for turns, origins in splices:
        session_of = {number: each for each in split_locally(turns).sessions for number in each.turns}
        for first, second in combinations(range(len(turns)), 2):
            is_joined = first + 1 in session_of and session_of[first + 1] is session_of.get(second + 1)
            right += is_joined and origins[first] == origins[second]
            wrong += is_joined != (origins[first] == origins[second])
    return 2 * right / (2 * right + wrong)


def main() -> None:
    chats = {chat.turns[0].prompt: chat.turns[:6] for chat in conversations(Path(sys.argv[1])) if len(chat.turns) > 2}
    chance, splices = random.Random(1), []
    for _ in range(SPLICES):
        first, second = chance.sample(list(chats.values()), 2)
        turns = [replace(turn, number=number) for number, turn in enumerate([*first, *second], 1)]
        splices.append((turns, [0] * len(first) + [1] * len(second)))
    with patch.multiple(local, SAME_FILES=0, OTHER_FILES=0):
        without = pair_f1(splices)
    print(f"{SPLICES} splices of {len(chats)} logs: F1 {pair_f1(splices):.3f}, and {without:.3f} without the files")


if __name__ == "__main__":
    main()
