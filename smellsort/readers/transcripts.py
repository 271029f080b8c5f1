"""What the readers of coding agents' logs share."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any, ClassVar

from smellsort.chat import Conversation
from smellsort.encoding import storable
from smellsort.readers.messages import is_reasoning
from smellsort.readers.records import WHOLE_FILE, Found, Log, attempt
from smellsort.readers.turns import Part, conversation, role_in, text_hash


class Transcript:
    """One chat, built up from a log's records. A subclass says in `take` what each record adds."""

    tool: ClassVar[str]

    def __init__(self, log: Log) -> None:
        self.log, self.left_out = log, log.left_out
        self.parts: list[Part] = []
        self.instructions: dict[str, None] = {}
        self.key: object = None
        self.model: object = None
        self.started_at: object = None
        self.metadata: dict[str, object] = {"tool": self.tool}
        self.is_subagent = False

    @classmethod
    def gather(cls, log: Log) -> Iterator[Found]:
        transcript = cls(log)
        for where, record in log:
            if transcript.ends_before(record):
                yield from attempt(WHOLE_FILE, transcript.conversations)
                transcript = cls(log)
            yield from attempt(where, transcript.take, record)
        yield from attempt(WHOLE_FILE, transcript.conversations)

    def take(self, record: Any) -> None:
        raise NotImplementedError

    def ends_before(self, record: Any) -> bool:
        """True if this record opens another chat in the same file."""
        return False

    def finish(self) -> None:
        """Called after the chat's last record."""

    def misreadings(self) -> Iterable[Found]:
        """What release 1 made of the same records, where it took them for another format."""
        return ()

    def say(self, role: str, text: str) -> None:
        if text.strip():
            self.parts.append((role, text, ""))

    def instruct(self, text: object) -> None:
        """Adds standing instructions. Logs repeat them, and each is kept once."""
        if isinstance(text, str) and text.strip():
            self.instructions[text.strip()] = None

    def describe(self, *, version: object = None, folder: object = None, branch: object = None) -> None:
        """Keeps the first value of each. Of the folder only the name is kept, since its path names the person."""
        project = PureWindowsPath(folder).name if isinstance(folder, str) and "project" not in self.metadata else None
        for name, value in (("tool_version", version), ("project", project), ("branch", branch)):
            if value:
                self.metadata.setdefault(name, value)

    def count_reasoning(self, blocks: object) -> None:
        if isinstance(blocks, list):
            self.left_out["reasoning"] += sum(map(is_reasoning, blocks))

    def conversations(self) -> Iterator[Conversation]:
        self.finish()
        if self.is_subagent:
            self.left_out["subagent_logs"] += 1
            return
        if not any(role_in(part) in ("user", "assistant") for part in self.parts):
            self.left_out["empty_logs"] += 1
            return
        parts: list[Part] = [("system", text, "") for text in self.instructions]
        chat = conversation(
            self.key or self._opening_hash(),
            parts + self.parts,
            model=self.model,
            started_at=self.started_at,
            metadata=self.metadata,
        )
        misread = [found for found in self.misreadings() if isinstance(found, Conversation)]
        yield replace(chat, misread_as=tuple((old.id, text_hash(old.system, old.turns)) for old in misread))

    def _opening_hash(self) -> str:
        """An id that stays the same while the log grows."""
        opening = next((part[1] for part in self.parts if isinstance(part, tuple) and part[0] == "user"), "")
        return f"{self.tool}-{hashlib.sha256(storable(opening).encode()).hexdigest()[:16]}"
