"""Codex CLI's logs: a file a chat, a line an event. Early versions wrote bare messages, with no `payload`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from smellsort.chat import Conversation, Outcome, Step
from smellsort.errors import InputError
from smellsort.readers.messages import as_text, block_messages, item_step, plain_text, role_of
from smellsort.readers.records import WHOLE_FILE, Fields, Format, Found, Log, attempt, fields, first_text
from smellsort.readers.transcripts import Transcript
from smellsort.readers.turns import Part, conversation, role_in

_EVENTS = {"user_message": "user", "agent_message": "assistant"}
_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_TOOL_TEXT = re.compile(
    r"\s*(?:<(?:environment_context|turn_aborted|user_shell_command|user_action|skill|subagent_notification"
    r"|permissions instructions|recommended_plugins|codex_internal_context|goal_context|hook_prompt)[\s>]"
    r"|</?image\b[^>]*>\s*$|Warning: apply_patch was requested via)"
)
_INSTRUCTIONS = re.compile(r"\s*(?:<user_instructions>|# AGENTS\.md instructions.*\s*(?:<INSTRUCTIONS>)?)")
_IDE_CONTEXT = re.compile(r"\s*# (?:Context from my IDE setup|Files mentioned by the user|In app browser):")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:\s*", re.MULTILINE)


def recognises(record: Fields) -> bool:
    has_text = "content" in record or isinstance(record.get("message"), str)
    is_bare_message = has_text and role_of(record.get("role")) is not None
    return is_bare_message or ("payload" in record and record.get("type") in _LINE_TYPES)


class Codex(Transcript):
    tool = "codex"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.entries: list[tuple[Part, bool]] = []  # Each part, and whether an event gave it.
        self.outcomes: dict[str, Outcome] = {}
        self.has_marks = False
        self.foreign_line: Fields | None = None

    def take(self, line: Fields) -> None:
        item, kind = fields(line.get("payload")) or line, line.get("type")
        self.started_at = self.started_at or line.get("timestamp") or line.get("created_at")
        self.has_marks |= item is not line or "record_type" in line
        if kind == "session_meta" or ("instructions" in line and not self.entries):
            self._take_header(item)
        elif kind == "event_msg":
            self._take_event(item)
        elif kind == "response_item" or item is line:
            self._take_item(item)
        elif kind == "world_state":
            self.instruct(fields(fields(item.get("state")).get("agents_md")).get("text"))
        if kind == "turn_context" or item is line:
            self.model = self.model or item.get("model")

    def _take_header(self, header: Fields) -> None:
        self.has_marks = True
        if self.key:  # A forked log repeats the header of the one that it came from.
            return
        self.key = header.get("id")
        source = header.get("source")
        self.is_subagent = "subagent" in fields(source) or "subagent" in (source, header.get("thread_source"))
        branch = fields(header.get("git")).get("branch")
        self.describe(version=header.get("cli_version"), folder=header.get("cwd"), branch=branch)

    def _take_event(self, event: Fields) -> None:
        kind = str(event.get("type"))
        if role := _EVENTS.get(kind):
            self._add((role, as_text(event.get("message")), ""), is_event=True)
        elif kind in ("patch_apply_end", "exec_command_end"):
            has_failed = event.get("success") is False or event.get("exit_code") not in (None, 0)
            outcome: Outcome = "rejected" if event.get("status") == "declined" else "failed" if has_failed else ""
            self.outcomes[first_text(event, "call_id")] = outcome

    def _take_item(self, item: Fields) -> None:
        role = role_of(item.get("role"))
        if role in ("user", "assistant"):
            for part in block_messages(role, item.get("content", item.get("message"))):
                self._add(part)
        elif step := item_step(item):
            self._add(step)
        elif item.get("type") == "reasoning":
            self.left_out["reasoning"] += 1
        elif item.get("role") == "developer":  # Codex's own instructions describe the machine.
            self.left_out["tool_messages"] += 1
        elif role:
            self._add((role, plain_text(item.get("content")), first_text(item, "name")))
        elif "type" in item and not self.has_marks:
            self.foreign_line = self.foreign_line or item

    def _add(self, part: Part, *, is_event: bool = False) -> None:
        if isinstance(part, tuple) and part[0] == "user":
            text = self._typed(part[1])
            if text != part[1]:
                self.left_out["tool_messages"] += not is_event
                if not text:
                    return
            part = ("user", text, "")
        self.entries.append((part, is_event))

    def _typed(self, text: str) -> str:
        if opening := _INSTRUCTIONS.match(text):
            self.instruct(re.sub(r"</(?:INSTRUCTIONS|user_instructions)>\s*$", "", text[opening.end() :]))
            return ""
        if _IDE_CONTEXT.match(text):
            return "".join(_REQUEST.split(text, maxsplit=1)[1:]).rstrip()
        return "" if _TOOL_TEXT.match(text) else text

    def finish(self) -> None:
        # Events repeat the items, so they stand in only for a role of which the log has no items.
        itemised = {role_in(part) for part, is_event in self.entries if not is_event}
        for part, is_event in self.entries:
            if isinstance(part, Step) and part.kind == "result" and part.call_id:
                part = replace(part, outcome=self.outcomes.get(part.call_id, ""))
            if not (is_event and role_in(part) in itemised):
                self.parts.append(part)
        if not any(role_in(part) == "user" for part in self.parts):
            self.parts = []

    def conversations(self) -> Iterator[Conversation]:
        if self.has_marks:
            yield from super().conversations()
            return
        if self.foreign_line:
            raise InputError(
                "It lists messages among records of a tool that Smellsort does not know, "
                f"such as one of the type “{str(self.foreign_line['type'])[:40]}”."
            )
        self.finish()
        if self.parts:  # A bare list of messages, which any program may have written.
            yield conversation(None, self.parts, model=self.model, started_at=self.started_at)


def as_bare_messages(lines: Iterable[Fields]) -> Iterator[Found]:
    """Release 1 read the logs of Cursor and Cline like this."""
    parts = [
        part
        for line in lines
        if (role := role_of(line.get("role"))) in ("user", "assistant")
        for part in block_messages(str(role), line.get("content", line.get("message")))
    ]
    return attempt(WHOLE_FILE, lambda: [conversation(None, parts)])


FORMAT = Format("codex", "Codex CLI", recognises, gather=Codex.gather)
