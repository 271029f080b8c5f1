"""Telling what a person typed from what Claude Code files under their role. SpecStory saves the same texts."""

import re
from dataclasses import replace

from smellsort.chat import Step
from smellsort.readers.records import Log
from smellsort.readers.transcripts import Transcript
from smellsort.tool_calls import outcome_of

_TOOL_TEXT = re.compile(
    r"\s*(?:<(?:local-command-\w+|bash-(?:stdout|stderr)|(?:task|agent|bash)-notification|teammate-message"
    r"|user-prompt-submit-hook)[ >]|\[Request interrupted by user|Caveat: The messages below were gen"
    r"|This session is being continued from a previous conv|Base directory for this skill:|\[Image: (?:source|orig))"
)
_LOCAL_INPUT = re.compile(r"\s*<(?:bash-input|user-memory-input)>")
_ADDED_CONTEXT = re.compile(
    r"\s*<(system[-_]reminder|system[-_]instruction|ide_opened_file|ide_selection|ide_diagnostics)>.*?</\1>\s*",
    re.DOTALL,
)
_COMMAND = re.compile(r"\s*<command-(?:name|message|args)>")
_LOCAL_COMMANDS = re.compile(
    r"/(?:add-dir|agents|clear|config|context|copy|cost|doctor|effort|exit|export|fast|help|hooks|ide|login"
    r"|logout|mcp|memory|model|permissions|plugins?|quit|rename|resume|rewind|skills|status|tasks|theme|usage)(?:\s|$)"
    r"|/compact\s*$"
)
# These print a line of their own, and send their argument to the model as well.
_PASS_ON = ("/plan ", "/goal ", "/compact ")
_USER_SAID = re.compile(r"(?<=the user said:)\s|(?<=reason for the rejection:)\s")
_AFTER_WORDS = re.compile(r"\s*(?:<system-reminder>|\nNote: The user's next message may contain)")


class ClaudePrompts(Transcript):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.command = ""  # A slash command that is a prompt if the model answers it.
        self._last_words = ""

    def take_user_text(self, text: str) -> None:
        start = 0
        while context := _ADDED_CONTEXT.match(text, start):
            start = context.end()
            self.left_out["tool_messages"] += 1
        text = text[start:]
        if _COMMAND.match(text):
            self._settle_command(is_answered=False)
            name, arguments = (_tagged(text, f"command-{tag}") for tag in ("name", "args"))
            self.command = f"/{(name or _tagged(text, 'command-message')).lstrip('/')} {arguments}".strip()
            if _LOCAL_COMMANDS.match(self.command):
                self._settle_command(is_answered=False)
        elif is_tool_text(text):
            self.left_out["tool_messages"] += 1
            if (
                self.command
                and text.lstrip().startswith("<local-command-std")
                and not self.command.startswith(_PASS_ON)
            ):
                self.left_out["local_commands"] += 1
                self.command = ""
        elif _LOCAL_INPUT.match(text) or _LOCAL_COMMANDS.match(text):
            self.left_out["local_commands"] += 1
        elif text.strip():
            self._settle_command(is_answered=False)
            self.say("user", text)

    def take_result(self, result: Step) -> None:
        """What the person typed on rejecting a call is their next prompt."""
        rest: list[str] = []
        if outcome_of(result.content) == "rejected":
            notice, *rest = _USER_SAID.split(result.content, maxsplit=1)
            result = replace(result, content=notice, outcome="rejected")
        if self.parts:
            self.parts.append(result)
        else:  # The log opens with the answer to a call of the chat before it.
            self.left_out["tool_messages"] += 1
        words = _AFTER_WORDS.split("".join(rest), maxsplit=1)[0].strip()
        # Calls made together are rejected together, each with the same words.
        if words and words != self._last_words:
            self.say("user", words)
            self._last_words = words

    def begin_reply(self) -> None:
        self._settle_command(is_answered=True)
        self._last_words = ""

    def finish(self) -> None:
        self._settle_command(is_answered=False)

    def _settle_command(self, *, is_answered: bool) -> None:
        command, self.command = self.command, ""
        if command and (is_answered or " " in command) and not _LOCAL_COMMANDS.match(command):
            self.say("user", command)
        elif command:
            self.left_out["local_commands"] += 1


def is_tool_text(text: str) -> bool:
    return bool(_TOOL_TEXT.match(text))


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
