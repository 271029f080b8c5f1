"""A writer that finds SQLite busy sleeps ever longer between tries, so under load a few wait for seconds.

Threads, and then processes, take turns here instead. SQLite's own lock still guards the data.
"""

import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from django.db.backends.sqlite3 import base

if sys.platform != "win32":
    import fcntl

_turn_to_write = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: ExitStack | None = None

    def _start_transaction_under_autocommit(self) -> None:
        self._turn = ExitStack()
        try:
            if _turn_to_write.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
                self._turn.callback(_turn_to_write.release)
                self._wait_for_other_processes(self._turn)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._give_up_turn()
            raise

    def _wait_for_other_processes(self, turn: ExitStack) -> None:
        if sys.platform != "win32" and not self.is_in_memory_db():
            # Without the file, as on a full disk, it is SQLite that waits or says what is wrong.
            with suppress(OSError):
                queue = turn.enter_context(Path(f"{self.settings_dict['NAME']}-queue").open("ab"))  # noqa: SIM115
                fcntl.flock(queue, fcntl.LOCK_EX)

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this at the end of each transaction, however it ended."""
        self._give_up_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._give_up_turn()
        super()._close()  # type: ignore[misc]

    def _give_up_turn(self) -> None:
        if self._turn:
            self._turn.close()
