"""Hashes that a conversation shares with its duplicates, so that they can be kept on one side."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from smellsort.chat import Turn

# Shorter texts ("continue", a greeting and its answer) recur between unrelated chats.
LONG_PROMPT, LONG_TURN = 200, 100


def fingerprints(conversation_id: str, turns: Iterable[Turn] | None) -> frozenset[str]:
    """Shared by a later export of one chat, by a copy or continuation under another id, and by a retried prompt.

    A conversation whose text has been erased has no `turns`.
    """
    found = {_digest("id", re.sub(r"~[0-9a-f]+$", "", conversation_id))}
    if turns is None:
        return frozenset(found)
    whole = hashlib.sha256()
    for turn in turns:
        prompt, reply = _plain(turn.prompt), _plain(turn.reply)
        whole.update(f"{prompt}\n{reply}\n".encode())
        if len(prompt) >= LONG_PROMPT:
            found.add(_digest("prompt", prompt))
        elif len(prompt) + len(reply) >= LONG_TURN and (turn.number == 1 or len(reply) >= 2 * LONG_PROMPT):
            found.add(_digest("turn", f"{prompt}\n{reply}"))
    return frozenset({*found, _digest("whole", whole.hexdigest())})


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _digest(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind}\n{text}".encode()).hexdigest()[:32]
