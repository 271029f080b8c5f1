"""A writer that finds SQLite busy sleeps ever longer between tries, so under load a few wait for seconds.

The threads of one process take turns here instead. SQLite's own lock still guards the data.
"""

import threading

from django.db.backends.sqlite3 import base

_turn_to_write = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False

    def _start_transaction_under_autocommit(self) -> None:
        self._has_turn = _turn_to_write.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"])
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._give_up_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this at the end of each transaction, however it ended."""
        self._give_up_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._give_up_turn()
        super()._close()  # type: ignore[misc]

    def _give_up_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _turn_to_write.release()
