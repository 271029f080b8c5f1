"""Gemini CLI's recorded chats: one JSON object, or JSON Lines of a header, messages and `$set` updates."""

import re
from collections.abc import Iterator

from smellsort.chat import Outcome, Step
from smellsort.readers.formats import table
from smellsort.readers.messages import as_text, block_messages
from smellsort.readers.records import Fields, Format, Found, Log, Record, fields, first_text, objects
from smellsort.readers.transcripts import Transcript

_OUTCOMES: dict[str, Outcome] = {"error": "failed", "cancelled": "rejected"}
_EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
_TOOL_TEXT = re.compile(r"\s*(?:<(?:session_context|state_snapshot|hook_context)>|System: Please continue\.)")
_REFERENCED_FILES = "--- Content from referenced files ---"


def recognises(record: Fields) -> bool:
    has_own_types = any("type" in message and "role" not in message for message in objects(record.get("messages"))[:1])
    return "sessionId" in record and ("projectHash" in record or has_own_types)


class GeminiCli(Transcript):
    tool = "gemini-cli"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.messages: dict[object, Fields] = {}
        self.lines: list[Record] = []

    def ends_before(self, record: Fields) -> bool:
        return recognises(record) and self.key not in (None, record["sessionId"])

    def take(self, record: Fields) -> None:
        if recognises(record):
            self.key, self.started_at = record["sessionId"], self.started_at or record.get("startTime")
            self.is_subagent = record.get("kind") == "subagent"
        messages = objects((fields(record.get("$set")) or record).get("messages"))
        if "type" in record:
            messages = [record]
            self.lines.append(Record("", record))
        # A message is written again whenever it changes.
        for message in messages:
            self.messages[first_text(message, "id") or len(self.messages)] = message

    def finish(self) -> None:
        messages = list(self.messages.values())
        for message, following in zip(messages, [*messages[1:], {}], strict=False):
            if message.get("type") == "gemini":
                self._take_reply(message)
            elif message.get("type") == "user":
                self._take_prompt(message, is_answered=following.get("type") == "gemini")
            else:
                self.left_out["tool_messages"] += 1

    def _take_prompt(self, message: Fields, *, is_answered: bool) -> None:
        parts = block_messages("user", message.get("displayContent") or message.get("content"))
        text = "\n\n".join(part[1] for part in parts if isinstance(part, tuple) and not _TOOL_TEXT.match(part[1]))
        text, files, _ = text.partition(_REFERENCED_FILES)
        self.left_out["tool_messages"] += bool(files) or not text
        if re.match(r"/[a-z-]+(?:\s|$)", text) and not is_answered:
            self.left_out["local_commands"] += 1
        else:
            self.say("user", text.rstrip() if files else text)

    def _take_reply(self, message: Fields) -> None:
        self.model = message.get("model") or self.model
        self.left_out["reasoning"] += len(objects(message.get("thoughts")))
        for part in block_messages("assistant", message.get("content")):
            if isinstance(part, tuple):
                self.say("assistant", part[1])
        for call in objects(message.get("toolCalls")):
            name, call_id = first_text(call, "name"), first_text(call, "id") or f"call-{len(self.parts)}"
            answers = [
                fields(fields(part.get("functionResponse")).get("response")) for part in objects(call.get("result"))
            ]
            output = "\n".join(as_text(answer.get("output") or answer.get("error")) for answer in answers)
            has_failed = name == "run_shell_command" and _EXIT_CODE.search(output)
            outcome = _OUTCOMES.get(str(call.get("status")), "failed" if has_failed else "")
            self.parts.append(Step("call", name, as_text(call.get("args")), call_id=call_id))
            if answers or outcome:
                self.parts.append(Step("result", name, output, call_id=call_id, outcome=outcome))

    def misreadings(self) -> Iterator[Found]:
        return table.gather(Log(self.lines))


FORMAT = Format("gemini-cli", "Gemini CLI", recognises, gather=GeminiCli.gather)
