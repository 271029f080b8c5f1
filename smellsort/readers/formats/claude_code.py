"""Claude Code's logs: a file a chat, a line an event. Prompts are kept in the order typed, across rewinds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from smellsort.chat import Conversation, Edit, Step
from smellsort.readers.formats.claude_prompts import ClaudePrompts, is_tool_text
from smellsort.readers.json_records import line_records
from smellsort.readers.messages import block_messages, plain_text
from smellsort.readers.records import Fields, Format, Location, Log, Record, fields, first_text, objects
from smellsort.readers.turns import Part
from smellsort.tool_calls import meaning_of

_BOOKKEEPING = {"file-history-snapshot": "messageId", "summary": "leafUuid", "queue-operation": "operation"}
_NOT_TYPED = ("isMeta", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_DELEGATING_TOOLS = ("Task", "Agent")
_UNKNOWN_AGENT = "sub-agent"


def recognises(record: Fields) -> bool:
    is_event = "type" in record and ("parentUuid" in record or ("sessionId" in record and "uuid" in record))
    return is_event or _BOOKKEEPING.get(str(record.get("type"))) in record


@dataclass
class _Queued:
    """A message typed while the agent worked. The log may tell of it up to three times."""

    text: str
    is_taken: bool = False


class ClaudeCode(ClaudePrompts):
    tool = "claude-code"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.seen: set[str] = set()
        self.queue: list[_Queued] = []
        self.just_taken: list[str] = []
        self.calls: dict[str, int] = {}  # The place of each call among the parts.
        self.delegations: dict[str, str] = {}  # The id of a call, by its sub-agent's task and by that agent's id.
        self.nested: defaultdict[str, dict[object, Step]] = defaultdict(dict)
        self.side_agent = _UNKNOWN_AGENT

    def ends_before(self, line: Fields) -> bool:
        is_root = line.get("parentUuid", "") is None and not line.get("isSidechain")
        is_said = line.get("type") in ("user", "assistant") and not any(map(line.get, _NOT_TYPED))
        return is_root and is_said and self.key not in (None, line.get("sessionId"))

    def take(self, line: Fields) -> None:
        kind, uuid = line.get("type"), first_text(line, "uuid")
        if uuid in self.seen:
            return
        self.seen.update(filter(None, [uuid]))
        if line.get("isSidechain"):
            self._take_side_chain(line)
        elif kind in ("user", "assistant"):
            self._take_message(kind, line)
        elif kind == "queue-operation":
            self._take_queue_operation(line.get("operation"), plain_text(line.get("content")))
        elif kind == "attachment":
            self._take_attachment(fields(line.get("attachment")))
        elif kind == "progress" and fields(line.get("data")).get("type") == "agent_progress":
            self._nest(first_text(line, "parentToolUseID") or _UNKNOWN_AGENT, fields(line["data"].get("message")))
        elif kind == "system" and line.get("subtype") == "local_command":
            self.take_user_text(first_text(line, "content"))

    def _take_message(self, role: str, line: Fields) -> None:
        message = fields(line.get("message"))
        if any(map(line.get, _NOT_TYPED)) or message.get("model") == "<synthetic>":
            self.left_out["tool_messages"] += 1
            return
        # A resumed chat opens with lines of the one that it came from, so the last id is its own.
        self.key, self.started_at = line.get("sessionId") or self.key, self.started_at or line.get("timestamp")
        self.model = message.get("model") or self.model
        self.describe(version=line.get("version"), folder=line.get("cwd"), branch=line.get("gitBranch"))
        self.count_reasoning(message.get("content"))
        if role == "assistant":
            self.begin_reply()
            self.just_taken.clear()
            for block in objects(message.get("content")):
                if block.get("name") in _DELEGATING_TOOLS:
                    self.delegations[first_text(fields(block.get("input")), "prompt")] = first_text(block, "id")
        for part in block_messages(role, message.get("content")):
            if isinstance(part, Step):
                self._take_step(part, fields(line.get("toolUseResult")))
            elif role == "user":
                self._take_delivered(part[1])
            else:
                self.say(role, part[1])

    def _take_step(self, step: Step, details: Fields) -> None:
        if step.kind == "call":
            self.calls[step.call_id] = len(self.parts)
            self.parts.append(step)
            return
        self.take_result(step)
        if agent_id := first_text(details, "agentId"):
            self.delegations[agent_id] = step.call_id
        place, original = self.calls.get(step.call_id), first_text(details, "originalFile")
        if original and place is not None and isinstance(call := self.parts[place], Step):
            meaning = meaning_of(call.name, call.content)
            edits = tuple(_placed(edit, original) for edit in meaning.edits)
            self.parts[place] = replace(call, meaning=replace(meaning, edits=edits))
        for answer in _typed_answers(details):
            self.say("user", answer)

    def _take_queue_operation(self, operation: object, text: str) -> None:
        if operation == "enqueue":
            self.queue.append(_Queued(text))
        elif operation == "popAll":  # The person took the queue back to edit it.
            self.left_out["unsent_messages"] += self._unsent()
            self.queue.clear()
        elif self.queue:
            texts = [entry.text for entry in self.queue]
            # What a person typed goes ahead of the tool's own notifications.
            first = next((place for place, each in enumerate(texts) if not is_tool_text(each)), 0)
            entry = self.queue.pop(texts.index(text) if text in texts else first)
            # A dequeued message follows as a line of its own. A removed one went straight to the model.
            if operation == "remove" and not entry.is_taken:
                self.take_user_text(entry.text)
                self.just_taken.append(entry.text)

    def _unsent(self) -> int:
        return sum(not (entry.is_taken or is_tool_text(entry.text)) for entry in self.queue)

    def _take_attachment(self, attachment: Fields) -> None:
        if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            self._take_delivered(plain_text(attachment.get("prompt")))
        elif attachment.get("type") == "nested_memory":
            self.instruct(fields(attachment.get("content")).get("content"))
        elif attachment.get("type") == "instructions":
            for file in objects(attachment.get("files")):
                self.instruct(file.get("content"))
        else:
            self.left_out["tool_messages"] += 1

    def _take_delivered(self, text: str) -> None:
        if text in self.just_taken:
            self.just_taken.remove(text)
            return
        for entry in self.queue:
            if entry.text == text and not entry.is_taken:
                entry.is_taken = True
                break
        self.take_user_text(text)

    def _take_side_chain(self, line: Fields) -> None:
        task = fields(line.get("message")).get("content") if line.get("type") == "user" else None
        known = self.delegations.get(first_text(line, "agentId") or "-") or self.delegations.get(
            plain_text(task) or "-"
        )
        self.side_agent = known or self.side_agent
        self._nest(self.side_agent, line)

    def _nest(self, agent: str, line: Fields) -> None:
        steps = self.nested[agent]
        for part in block_messages(str(line.get("type")), fields(line.get("message")).get("content")):
            if isinstance(part, Step):
                steps.setdefault((part.kind, part.call_id or len(steps)), replace(part, agent=agent))
            elif line.get("type") == "assistant":
                self.left_out["subagent_messages"] += 1

    def finish(self) -> None:
        super().finish()
        self.left_out["unsent_messages"] += self._unsent()
        if self.nested and not self.parts:
            self.is_subagent = True
            return
        for file in _subagent_logs(self.log.location):
            self.side_agent = _UNKNOWN_AGENT
            with file.open("rb") as stream:
                for record in line_records(stream):
                    if isinstance(record, Record):
                        self._take_side_chain(fields(record.value))
        self.parts = list(self._with_nested_steps())

    def _with_nested_steps(self) -> Iterator[Part]:
        for part in self.parts:
            yield part
            if isinstance(part, Step) and part.kind == "call":
                yield from self.nested.pop(part.call_id, {}).values()
        # Nothing tells in which turn the others worked.
        self.left_out["subagent_logs"] += sum(map(bool, self.nested.values()))

    def conversations(self) -> Iterator[Conversation]:
        # The log beside its folder reads it.
        if not _has_parent_log(self.log.location):
            yield from super().conversations()


def _subagent_logs(location: Any) -> list[Location]:
    """Claude Code keeps them in `<session>/subagents/`, beside `<session>.jsonl`."""
    if location is None or not (folder := location.parent / location.stem / "subagents").exists():
        return []
    return sorted((file for file in folder.iterdir() if file.name.endswith(".jsonl")), key=lambda file: file.name)


def _has_parent_log(location: Any) -> bool:
    if location is None or location.parent.name != "subagents":
        return False
    session = location.parent.parent
    return bool((session.parent / f"{session.name}.jsonl").exists())


def _placed(edit: Edit, original: str) -> Edit:
    """The edit with what the file's earlier text tells: its line, or all that it overwrote."""
    if edit.extent == "file":
        return replace(edit, before=original)
    start = original.find(edit.before or "")
    return replace(edit, line=original.count("\n", 0, start) + 1) if start >= 0 else edit


def _typed_answers(details: Fields) -> Iterator[str]:
    """Answers to the agent's questions, except those that only pick from its own options."""
    questions = objects(details.get("questions"))
    options = [first_text(option, "label") for question in questions for option in objects(question.get("options"))]
    for answer in fields(details.get("answers")).values():
        rest = str(answer)
        for option in sorted(options, key=len, reverse=True):
            rest = rest.replace(option, "")
        if rest.strip(", "):
            yield str(answer)


FORMAT = Format("claude-code", "Claude Code", recognises, gather=ClaudeCode.gather)
