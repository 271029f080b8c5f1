"""The `api_conversation_history.json` of Cline and Roo Code: the messages as they were sent to the model."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from smellsort.chat import Step
from smellsort.readers.formats.codex import as_bare_messages
from smellsort.readers.messages import as_text, block_messages, plain_text
from smellsort.readers.records import Fields, Format, Found, Log, fields, first_text
from smellsort.readers.transcripts import Transcript
from smellsort.tool_calls import kind_of

# With these tools the agent speaks to the person, and the named argument is what it says.
_SPEECH = {
    "attempt_completion": "result",
    "ask_followup_question": "question",
    "plan_mode_respond": "response",
    "plan_mode_response": "response",
    "act_mode_respond": "response",
}
_TOOLS = (
    "read_file|write_to_file|replace_in_file|apply_diff|apply_patch|insert_content|search_and_replace|edit_file"
    "|execute_command|search_files|list_files|list_code_definition_names|codebase_search|browser_action|web_fetch"
    "|web_search|use_mcp_tool|access_mcp_resource|new_task|switch_mode|update_todo_list|fetch_instructions|use_skill"
)
_XML_CALL = re.compile(rf"<(thinking|{_TOOLS}|{'|'.join(_SPEECH)})>(.*?)(?:</\1>|\Z)", re.DOTALL)
_XML_ARGUMENT = re.compile(r"<(?!args>|file>)(\w+)>\n?(.*?)(?:</\1>|\Z)", re.DOTALL)
_RESULT_HEADER = re.compile(r"\[(\w+)(?:[ :].*?)?\] Result:\s*", re.DOTALL)
_WORDS = re.compile(
    r"(?:\A\s*|(?:feedback|context|continuation|parameter\)|message):\s*|completion again\.\s*)"
    r"<(task|feedback|answer|user_message)>(.*?)(?:</\1>|\Z)",
    re.DOTALL,
)
_CLOSING_NOTICE = re.compile(r"<environment_details>|<final_file_content")
_FOLDER = re.compile(r"^# Current (?:Working|Workspace) Directory \((.+)\) Files", re.MULTILINE)
_MODEL = re.compile(r"^<model>(.+)</model>", re.MULTILINE)


def recognises(record: Fields) -> bool:
    if record.get("role") != "user" or not isinstance(record.get("content"), list):
        return False
    text = plain_text(record["content"])
    return text.startswith("<task>\n") or "<environment_details>" in text


class Cline(Transcript):
    tool = "cline"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.lines: list[Fields] = []
        self.unanswered: list[Step] = []
        self.awaits_body = False  # A result's header may be a block of its own.
        if log.path.name.startswith("api_conversation_history"):
            self.key = log.path.parent.name

    def take(self, message: Fields) -> None:
        self.lines.append(message)
        self.started_at = self.started_at or message.get("ts")
        self.model = fields(message.get("modelInfo")).get("modelId") or self.model
        self.count_reasoning(message.get("content"))
        if message.get("isSummary"):
            self.left_out["tool_messages"] += 1
            return
        is_reply = message.get("role") == "assistant"
        self.awaits_body = False
        if is_reply:
            self.unanswered = []
        for part in block_messages("", message.get("content")):
            if isinstance(part, Step) and part.kind == "call":
                self._take_call(part)
            elif isinstance(part, Step):
                self._take_user_text(part.content, part)
            elif is_reply:
                self._take_reply(part[1])
            else:
                self._take_user_text(part[1])

    def _take_reply(self, text: str) -> None:
        start = 0
        for call in _XML_CALL.finditer(text):
            self.say("assistant", text[start : call.start()].strip())
            start = call.end()
            if call[1] == "thinking":
                self.left_out["reasoning"] += 1
            else:
                self._take_call(Step("call", call[1], as_text(dict(_XML_ARGUMENT.findall(call[2])))))
        self.say("assistant", text[start:].strip())

    def _take_call(self, call: Step) -> None:
        if call.name in _SPEECH:
            self.say("assistant", first_text(fields(json.loads(call.content or "{}")), _SPEECH[call.name]).strip())
            return
        call = replace(call, call_id=call.call_id or f"call-{len(self.parts)}")
        self.parts.append(call)
        self.unanswered.append(call)

    def _take_user_text(self, text: str, result: Step | None = None) -> None:
        if text.lstrip().startswith("<environment_details>"):
            self.describe(folder=(folder := _FOLDER.search(text)) and folder[1])
            self.model = model[1] if (model := _MODEL.search(text)) else self.model
            self.left_out["tool_messages"] += 1
            return
        header = _RESULT_HEADER.match(text)
        text = text[header.end() :] if header else text
        call = self._answered_call(result.call_id if result else "", header[1] if header else "")
        if call and not text and not result:
            self.unanswered.insert(0, call)
            self.awaits_body = True
            return
        is_file = call is not None and kind_of(call.name) in ("read", "search") and not text.startswith("The user ")
        words = None if is_file else _WORDS.search(_CLOSING_NOTICE.split(text, maxsplit=1)[0])
        if call:
            body = text[: words.start(1) - 1] + text[words.end() :] if words else text
            outcome = result.outcome if result and not body.startswith("The user denied") else ""
            self.parts.append(Step("result", call.name, body.strip(), call_id=call.call_id, outcome=outcome))
        if words:
            self.say("user", words[2].strip())
        elif text == "[image]":
            self.say("user", text)
        elif not call:
            self.left_out["tool_messages"] += 1

    def _answered_call(self, call_id: str, name: str) -> Step | None:
        awaits_body, self.awaits_body = self.awaits_body, False
        for call in self.unanswered:
            is_named = bool(name) and call.name.endswith(name)
            if call.call_id == call_id or (not call_id and (is_named or awaits_body)):
                self.unanswered.remove(call)
                return call
        return None

    def misreadings(self) -> Iterator[Found]:
        return as_bare_messages(self.lines)


FORMAT = Format("cline", "Cline, Roo Code", recognises, gather=Cline.gather)


def typed_words(text: str) -> list[str]:
    """What a person typed, within a message that also holds tool results and notices."""
    return [words.strip() for _, words in _WORDS.findall(_CLOSING_NOTICE.split(text)[0])]
