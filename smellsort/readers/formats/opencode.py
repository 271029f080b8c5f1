"""What `opencode export` writes: one object a chat, in which a reply is many messages."""

from smellsort.chat import Outcome, Step
from smellsort.readers.messages import as_text, placeholder
from smellsort.readers.records import Fields, Format, fields, first_text, objects
from smellsort.readers.transcripts import Transcript
from smellsort.tool_calls import outcome_of

_FEEDBACK = " with the following feedback: "


def recognises(record: Fields) -> bool:
    return isinstance(record.get("info"), dict) and all(
        "info" in each for each in objects(record.get("messages")) or [{}]
    )


class OpenCode(Transcript):
    tool = "opencode"

    def ends_before(self, record: Fields) -> bool:
        return bool(self.key or self.parts)

    def take(self, record: Fields) -> None:
        session = record["info"]
        self.key, self.started_at = session.get("id"), fields(session.get("time")).get("created")
        self.is_subagent = bool(session.get("parentID"))
        self.describe(version=session.get("version"), folder=session.get("directory"))
        for message in objects(record["messages"]):
            about = fields(message.get("info"))
            self.model = about.get("modelID") or self.model
            self.instruct(about.get("system"))
            if about.get("summary") is True:  # The model's summary, written when the context was compacted.
                self.left_out["tool_messages"] += 1
                continue
            for part in objects(message.get("parts")):
                self._take_part("user" if about.get("role") == "user" else "assistant", part)

    def _take_part(self, role: str, part: Fields) -> None:
        kind = part.get("type")
        if kind == "reasoning":
            self.left_out["reasoning"] += 1
        elif part.get("synthetic") or part.get("ignored"):
            self.left_out["tool_messages"] += 1
        elif kind == "text":
            self.say(role, first_text(part, "text"))
        elif kind == "subtask":
            self.say(role, first_text(part, "prompt"))
        elif kind == "file":
            self.say(role, placeholder("file", part.get("filename")))
        elif kind == "tool":
            self._take_tool(first_text(part, "tool"), first_text(part, "callID"), fields(part.get("state")))

    def _take_tool(self, name: str, call_id: str, state: Fields) -> None:
        call_id = call_id or f"call-{len(self.parts)}"
        self.parts.append(Step("call", name, as_text(state.get("input")), call_id=call_id))
        if state.get("status") not in ("completed", "error"):
            return
        output, words = as_text(state.get("output") or state.get("error")), ""
        has_failed = state["status"] == "error" or fields(state.get("metadata")).get("exit")
        outcome: Outcome = "failed" if has_failed else ""
        if outcome_of(output) == "rejected":
            output, _, words = output.partition(_FEEDBACK)
            outcome = "rejected"
        self.parts.append(Step("result", name, output, call_id=call_id, outcome=outcome))
        self.say("user", words)


FORMAT = Format("opencode", "OpenCode", recognises, gather=OpenCode.gather)
