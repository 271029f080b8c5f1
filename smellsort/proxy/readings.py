"""What InCE made of each typed message. A request has no id, so its chat is known by a digest of its history."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from smellsort.chat import Turn
from smellsort.ince.pool import Pool
from smellsort.ince.steps import Response, Steps
from smellsort.proxy.history import History

_MAX_KEPT = 5000


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def turn_keys(turns: Sequence[Turn]) -> list[str]:
    """Each covers all that was typed and said up to that turn's prompt, so two chats part where they first differ.

    Tool results are left out, because assistants trim old ones.
    """
    replies = ["", *(turn.reply.strip() for turn in turns)]
    return list(accumulate((digest(reply, turn.prompt) for reply, turn in zip(replies, turns, strict=False)), digest))


class Readings:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, Response] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, steps: Steps, history: History) -> Response:
        """The reading of the last typed message. Messages that were never read, as after a restart, are read first."""
        turns, keys = history.chat.turns, turn_keys(history.chat.turns)
        # The audit also saw the context, such as a project's files, so it serves no request that has another.
        own_key = digest(keys[-1], history.context)
        if known := self.get(own_key) or (history.is_mid_turn and self.get(keys[-1])):
            return known
        done, pool = self.last_known(keys[:-1])
        for end in range(done + 1, len(turns)):
            steps.catch_up(earlier := Response(pool), turns[:end])
            pool = self.put(keys[end - 1], earlier).pool
        steps.read(response := Response(pool), turns, history.context)
        self.put(own_key, response)
        return self.put(keys[-1], response)

    def last_known(self, keys: Sequence[str]) -> tuple[int, Pool]:
        """How many of these turns have been read, and the pool after them."""
        known = ((count, self.get(key)) for count, key in reversed(list(enumerate(keys, 1))))
        return next(((count, reading.pool) for count, reading in known if reading), (0, Pool()))

    def get(self, key: str) -> Response | None:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return _copy(self._kept[key])

    def put(self, key: str, response: Response) -> Response:
        with self._lock:
            self._kept[key] = _copy(response)
            if len(self._kept) > _MAX_KEPT:
                self._kept.popitem(last=False)
        return response


def _copy(response: Response) -> Response:
    return replace(response, skipped=list(response.skipped), dropped=list(response.dropped))
