"""The transcripts of Cursor's agent: a file a chat, a line a message. They hold no id, model or time."""

import re
from collections.abc import Iterator

from smellsort.chat import Step
from smellsort.readers.formats.codex import as_bare_messages
from smellsort.readers.messages import block_messages
from smellsort.readers.records import Fields, Format, Found, Log, fields
from smellsort.readers.transcripts import Transcript

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TOOL_TEXT = re.compile(r"\s*<[a-z]+(?:_[a-z]+)+>|\s*<(?:timestamp|rules)>|\[Previous conversation summary\]")


def recognises(record: Fields) -> bool:
    return record.get("role") in ("user", "assistant") and "content" in fields(record.get("message"))


class Cursor(Transcript):
    tool = "cursor"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.lines: list[Fields] = []
        self.is_subagent = log.path.parent.name == "subagents"
        self.key = named[0] if (named := _UUID.match(log.path.name)) else None

    def take(self, line: Fields) -> None:
        self.lines.append(line)
        if not recognises(line):
            return
        role, content = line["role"], line["message"]["content"]
        self.model = line.get("model") or self.model
        self.count_reasoning(content)
        parts = block_messages(role, content)
        has_query = any(isinstance(part, tuple) and "<user_query>" in part[1] for part in parts)
        for part in parts:
            if isinstance(part, Step):
                self.parts.append(part)
            elif role == "assistant":
                self.say(role, part[1].removesuffix("[REDACTED]").rstrip())  # That word stands for its reasoning.
            elif "<user_query>" in part[1]:
                context, _, query = part[1].partition("<user_query>")
                self.say(role, query.rsplit("</user_query>", 1)[0].strip())
                self.left_out["tool_messages"] += bool(context.strip())
            elif _TOOL_TEXT.match(part[1]) or (has_query and not part[1].startswith("[image")):
                self.left_out["tool_messages"] += 1
            else:
                self.say(role, part[1])

    def misreadings(self) -> Iterator[Found]:
        return as_bare_messages(self.lines)


FORMAT = Format("cursor", "Cursor", recognises, gather=Cursor.gather)
