"""GitHub Copilot Chat in VS Code, as "Chat: Export Chat" writes it. The account's name in it is not kept."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from smellsort.chat import Edit, Meaning, Outcome, Step
from smellsort.readers.messages import as_text
from smellsort.readers.records import Fields, Format, Log, fields, first_text, objects
from smellsort.readers.transcripts import Transcript
from smellsort.tool_calls import kind_of, meaning_of

_EMPTY_FENCE = re.compile(r"\s*`{3,}\w*\s*")
_DENIED = (0, 5)  # VS Code's ToolConfirmKind.Denied and ToolConfirmKind.Skipped.


def recognises(record: Fields) -> bool:
    return isinstance(record.get("requests"), list) and ("responderUsername" in record or "initialLocation" in record)


class Copilot(Transcript):
    tool = "copilot"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.prose: list[str] = []
        self.edited: set[str] = set()  # The files whose edits the latest calls have already told.

    def ends_before(self, record: Fields) -> bool:
        return bool(self.parts)

    def take(self, record: Fields) -> None:
        for request in objects(record["requests"]):
            details = fields(fields(request.get("result")).get("metadata"))
            # An export holds no id of its own, and a request gets the session's only once it is answered.
            self.key = self.key or request.get("requestId")
            self.started_at = self.started_at or request.get("timestamp")
            self.model = first_text(request, "modelId").removeprefix("copilot/") or self.model
            self.describe(version=fields(request.get("agent")).get("extensionVersion"))
            if request.get("confirmation") or request.get("isSystemInitiated"):
                self.left_out["local_commands"] += 1
            else:
                message = request.get("message")
                self.say("user", message if isinstance(message, str) else first_text(fields(message), "text"))
            self._take_response(objects(request.get("response")), details)

    def _take_response(self, parts: list[Fields], details: Fields) -> None:
        calls = [call for each in objects(details.get("toolCallRounds")) for call in objects(each.get("toolCalls"))]
        # The calls hold the arguments, but only their order ties them to the parts.
        is_paired = len(calls) == sum(part.get("kind") == "toolInvocationSerialized" for part in parts)
        remaining = iter(calls if is_paired else ())
        self.edited = set()
        for part in parts:
            kind = part.get("kind")
            if kind is None or kind == "markdownContent":
                self.prose.append(_markdown(part.get("content", part)))
            elif kind == "inlineReference":
                self.prose.append(_reference(part))
            elif kind == "thinking":
                self.left_out["reasoning"] += 1
            elif kind == "toolInvocationSerialized":
                self._take_invocation(part, next(remaining, {}), fields(details.get("toolCallResults")))
            elif kind == "textEditGroup":
                self._take_edits(first_text(fields(part.get("uri")), "fsPath", "path"), part.get("edits"))
        self._end_prose()

    def _end_prose(self) -> None:
        # An edit is shown between two fences that hold nothing else.
        while self.prose and self.edited and _EMPTY_FENCE.fullmatch(self.prose[0]):
            self.prose.pop(0)
        self.say("assistant", "".join(self.prose).strip())
        self.prose = []

    def _take_invocation(self, part: Fields, call: Fields, results: Fields) -> None:
        self._end_prose()
        name, call_id = first_text(call, "name") or first_text(part, "toolId"), f"call-{len(self.parts)}"
        terminal, confirmed = fields(part.get("toolSpecificData")), part.get("isConfirmed")
        is_denied = confirmed is False or fields(confirmed).get("type") in _DENIED
        if call:
            step = Step("call", name, as_text(call.get("arguments")), call_id=call_id)
        else:
            message = part.get("invocationMessage")
            command = first_text(fields(terminal.get("commandLine")), "original") or first_text(terminal, "command")
            files = [first_text(uri, "path") for uri in objects([*fields(fields(message).get("uris")).values()])]
            target = command or (files[0] if files and kind_of(name) == "read" else _markdown(message))
            meaning = Meaning("other" if kind_of(name) == "edit" else kind_of(name), target)
            step = Step("call", name, _markdown(message), call_id=call_id, meaning=meaning)
        self.edited |= {_plain_path(edit.file) for edit in meaning_of(step.name, step.content).edits}
        has_failed = fields(part.get("resultDetails")).get("isError") or fields(
            terminal.get("terminalCommandState")
        ).get("exitCode")
        outcome: Outcome = "rejected" if is_denied else "failed" if has_failed else ""
        output = "".join(_texts(results.get(first_text(call, "id"))))
        self.parts += [step, Step("result", name, output, call_id=call_id, outcome=outcome)]

    def _take_edits(self, file: str, groups: object) -> None:
        if self.prose and _EMPTY_FENCE.fullmatch(self.prose[-1]):
            self.prose.pop()
        self._end_prose()
        if _plain_path(file) in self.edited:
            return
        changes = [change for group in (groups if isinstance(groups, list) else []) for change in objects(group)]
        edits = tuple(_edits(file, changes))
        meaning = Meaning("edit", "" if edits else file, edits)
        call_id = f"call-{len(self.parts)}"
        self.parts.append(Step("call", "textEditGroup", file, call_id=call_id, outcome="done", meaning=meaning))
        self.edited.add("")


def _edits(file: str, changes: list[Fields]) -> Iterator[Edit]:
    """These hold only the new text. It is streamed line by line, so changes that follow each other are joined."""
    runs: list[tuple[int, list[str]]] = []
    last_line = -2
    for change in changes:
        line, text = int(fields(change.get("range")).get("startLineNumber") or 1), first_text(change, "text")
        if text.startswith("\n") and 0 <= line - last_line <= 1:
            runs[-1][1].append(text)
        else:
            runs.append((line, [text]))
        last_line = line + text.lstrip("\n").count("\n")
    return (Edit(file, None, "".join(texts), line=line) for line, texts in runs)


def _plain_path(file: str) -> str:
    return file.replace("\\", "/").lstrip("/").lower()


def _markdown(value: object) -> str:
    return value if isinstance(value, str) else first_text(fields(value), "value")


def _reference(part: Fields) -> str:
    target = fields(part.get("inlineReference"))
    path = first_text(fields(target.get("uri")) or target, "path", "fsPath")
    return first_text(part, "name") or first_text(target, "name") or PureWindowsPath(path).name


def _texts(node: Any) -> Iterator[str]:
    """A result is a tree of prompt elements, with its text in the leaves."""
    if isinstance(node, str):
        yield node
    for child in (
        node if isinstance(node, list) else map(fields(node).get, ("content", "value", "node", "children", "text"))
    ):
        if child:
            yield from _texts(child)


FORMAT = Format("copilot", "Copilot Chat", recognises, gather=Copilot.gather)
