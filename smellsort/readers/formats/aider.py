"""Aider's `.aider.chat.history.md`: all the chats of one folder, in Markdown.

Aider ends its own lines and the typed ones with two spaces, which tells them from a reply's quotes and headings.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from smellsort.chat import Outcome, Step
from smellsort.errors import InputError
from smellsort.readers.messages import as_text
from smellsort.readers.records import Format, Log
from smellsort.readers.transcripts import Transcript

_HEADER = re.compile(r"^# aider chat started at (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\s*$", re.MULTILINE)
_TO_THE_MODEL = re.compile(r"/(?:ask|code|architect|context|help)\s+(?=\S)")
_COMMAND = re.compile(r"/[a-z-]*(?:\s|$)|!|<blank>$")
_OWN_PROMPT = ("# Fix any errors below", "I ran this command:", "# Question: ")
_VERSION = re.compile(r"^Aider v(\S+)", re.MULTILINE)
_MODEL = re.compile(r"^(?:Main model|Models?): ([^\s,]+)", re.MULTILINE)
_SEARCH = re.compile(r"<{5,9} SEARCH\s*")
_REPLACE = re.compile(r">{5,9} REPLACE\s*")
_FENCE = re.compile(r"`{3,}[\w+#-]*\s*|</?(?:source|code|pre)>\s*")
_REASONING = re.compile(r"<thinking-content-(\w+)>.*?(?:</thinking-content-\1>|\Z)", re.DOTALL)


class Aider(Transcript):
    tool = "aider"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.lines: list[str] = []
        self.edits: list[tuple[int, str]] = []  # The place and file of each edit that awaits Aider's report.
        self.is_local = True  # Aider's lines answer a command, or come before the first prompt.
        self.echo = ""
        self.describe(folder=str(log.path.parent) if log.location else None)

    def ends_before(self, line: str) -> bool:
        return bool(self.key and _HEADER.match(line))

    def take(self, line: str) -> None:
        if header := _HEADER.match(line):
            self.key, self.started_at = f"aider-{header[1]}-{header[2].replace(':', '')}", f"{header[1]}T{header[2]}"
        else:
            self.lines.append(line)

    def finish(self) -> None:
        if any(line.startswith("#### ") for line in self.lines) and not any(line.endswith("  ") for line in self.lines):
            raise InputError(
                f"The lines of {self.key} have lost their trailing spaces, which tell a prompt from a heading. "
                "Import the file as Aider wrote it."
            )
        for speaker, lines in groupby(self.lines, _speaker):
            if speaker == "user":
                self._take_typed("\n".join(line[5:-2] for line in lines).strip())
            elif speaker == "aider":
                self._take_report("\n".join(line[2:].rstrip() for line in lines).strip())
            elif text := "\n".join(lines).strip():
                self._take_reply(text)

    def _take_typed(self, text: str) -> None:
        echo, self.echo = self.echo, ""
        if text == echo:  # Aider writes the text of `/ask` a second time.
            return
        self.edits, self.is_local = [], False
        if text.startswith(_OWN_PROMPT):
            self.parts.append(Step("system", "aider", text))
        elif command := _TO_THE_MODEL.match(text):
            self.echo = text[command.end() :]
            self.say("user", text)
        elif _COMMAND.match(text) or not text:
            self.left_out["local_commands"] += 1
            self.is_local = True
        else:
            self.say("user", text)

    def _take_report(self, text: str) -> None:
        self.describe(version=(version := _VERSION.search(text)) and version[1])
        self.model = model[1] if (model := _MODEL.search(text)) else self.model
        for place, file in self.edits:
            if isinstance(call := self.parts[place], Step) and not call.outcome:
                self.parts[place] = replace(call, outcome=_outcome(file, text))
        if text and not self.is_local:
            self.parts.append(Step("system", "aider", text))
        else:
            self.left_out["tool_messages"] += bool(text)

    def _take_reply(self, text: str) -> None:
        if self.is_local:  # The rest of a command's output.
            self.left_out["tool_messages"] += 1
            return
        text, thoughts = _REASONING.subn("", text)
        self.left_out["reasoning"] += thoughts
        self.edits, self.echo = [], ""
        for prose, file, block in _cut_at_edits(text.split("\n")):
            self.say("assistant", prose)
            if block:
                self.edits.append((len(self.parts), file))
                self.parts.append(Step("call", "search_replace", as_text({"path": file, "diff": block})))


def _speaker(line: str) -> str:
    if line.startswith("#### ") and line.endswith("  "):
        return "user"
    return "aider" if line.startswith("> ") and line.endswith("  ") else "model"


def _outcome(file: str, report: str) -> Outcome:
    if f"failed to exactly match lines in {file}" in report:
        return "failed"
    if f"Skipping edits to {file}" in report:
        return "rejected"
    if f"Applied edit to {file}" in report:
        return "done"
    return "failed" if "did not conform to the edit format" in report and "applied successfully" not in report else ""


def _cut_at_edits(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each stretch of prose with the file and text of the block after it. The file is named above the block."""
    prose: list[str] = []
    block: list[str] = []
    file = ""
    for line in lines:
        if block or _SEARCH.fullmatch(line):
            block.append(line)
        elif prose or not file or (line.strip() and not _FENCE.fullmatch(line)):
            prose.append(line)
        if block and _REPLACE.fullmatch(line):
            file = _pop_file_name(prose) or file or "unnamed file"
            yield "\n".join(prose).strip(), file, "\n".join(block)
            prose, block = [], []
    yield "\n".join(prose + block).strip(), "", ""


def _pop_file_name(prose: list[str]) -> str:
    name = ""
    while prose:
        line = prose[-1].strip()
        if line and not _FENCE.fullmatch(line):
            if name or not re.fullmatch(r"\S*\w", line.strip("`*#: ")):
                break
            name = line.strip("`*#: ")
        elif name and not line:
            break
        prose.pop()
    return name


FORMAT = Format("aider", "Aider", lambda record: False, gather=Aider.gather, opening=_HEADER)
