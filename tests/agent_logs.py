"""Model-written logs in the shape of each coding agent's own. All tell the same story.

The person asks for a sort, the agent edits `sort.py`, and the person asks for the reverse.
"""

import json

from tests.smellsort.readers.files import lines

ASKED, CORRECTED = "Sort the list.", "Now reverse it."
OLD, NEW = "items = [2, 1]", "items = sorted([2, 1])"
BLOCK = f"<<<<<<< SEARCH\n{OLD}\n=======\n{NEW}\n>>>>>>> REPLACE"
REJECTION = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def text(words):
    return {"type": "text", "text": words}


class ClaudeLog:
    """Each method adds lines and returns the log."""

    def __init__(self, key="s"):
        self.key, self.records = key, []

    def line(self, kind, **fields):
        about = {"sessionId": self.key, "cwd": "/home/dev/shop", "gitBranch": "main", "version": "2.1.0"}
        place = {"uuid": f"u{len(self.records)}", "parentUuid": f"u{len(self.records) - 1}" if self.records else None}
        self.records.append({"type": kind, **about, **place, **fields})
        return self

    def user(self, content, **fields):
        return self.line("user", message={"content": content}, **fields)

    def says(self, *blocks, **fields):
        content = [text(block) if isinstance(block, str) else block for block in blocks]
        return self.line("assistant", message={"model": "m", "content": content}, **fields)

    def calls(self, name, arguments, result="ok", *, is_error=False, details=None, **fields):
        call_id = f"t{len(self.records)}"
        self.says({"type": "tool_use", "id": call_id, "name": name, "input": arguments}, **fields)
        answer = {"type": "tool_result", "tool_use_id": call_id, "content": result, "is_error": is_error}
        return self.user([answer], toolUseResult=details, **fields)

    def edits(self, file, old, new, *result, **options):
        return self.calls("Edit", {"file_path": file, "old_string": old, "new_string": new}, *result, **options)

    def runs(self, command, *result, **options):
        return self.calls("Bash", {"command": command}, *result, **options)

    def queues(self, operation, content=None):
        self.records.append({"type": "queue-operation", "operation": operation, "content": content})
        return self

    @property
    def saved(self):
        return lines(*self.records)


def claude_code():
    log = ClaudeLog().user(ASKED).says("Looking.").edits("sort.py", OLD, NEW).says("Sorted.")
    return log.user(CORRECTED).says("Reversed.").saved


def codex_item(**payload):
    return {"type": "response_item", "payload": payload}


def codex_says(role, words):
    return codex_item(type="message", role=role, content=[{"type": "input_text", "text": words}])


def codex():
    patch = f"*** Begin Patch\n*** Update File: sort.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch"
    return lines(
        {"type": "session_meta", "payload": {"id": "s", "cwd": "C:\\dev\\shop", "cli_version": "0.9"}},
        codex_says("user", "# AGENTS.md instructions\n\n<INSTRUCTIONS>\nNever print.\n</INSTRUCTIONS>"),
        codex_says("user", "<recommended_plugins>\nnone\n</recommended_plugins>"),
        codex_says("user", f"# Context from my IDE setup:\n\n## My request for Codex:\n{ASKED}\n"),
        codex_says("assistant", "Looking."),
        codex_item(type="custom_tool_call", name="apply_patch", call_id="c", input=patch),
        codex_item(type="custom_tool_call_output", call_id="c", output="Success."),
        codex_says("assistant", "Sorted."),
        codex_says("user", "<goal_context>\nfinish\n</goal_context>"),
        codex_says("user", CORRECTED),
        codex_says("assistant", "Reversed."),
    )


def cursor():
    def message(role, *blocks):
        return {"role": role, "message": {"content": list(blocks)}}

    arguments = {"path": "sort.py", "old_string": OLD, "new_string": NEW}
    edit = {"type": "tool_use", "name": "StrReplace", "input": arguments}
    return lines(
        message("user", text(f"<attached_files>a</attached_files>\n<user_query>\n{ASKED}\n</user_query>")),
        message("assistant", text("Looking."), edit),
        message("assistant", text("Sorted.\n\n[REDACTED]")),
        {"type": "turn_ended"},
        message("user", text(f"<user_query>{CORRECTED}</user_query>")),
        message("assistant", text("Reversed.")),
    )


def copilot():
    change = {"text": NEW, "range": {"startLineNumber": 1}}
    response = [
        {"kind": "thinking", "value": "Hm."},
        *({"value": "Look"}, {"kind": "inlineReference", "name": "ing"}, {"value": "."}),
        {"kind": "textEditGroup", "uri": {"path": "sort.py"}, "edits": [[change]]},
    ]
    requests = [
        {"requestId": "r", "message": {"text": ASKED}, "response": response, "modelId": "copilot/m"},
        {"message": {"text": "@agent Continue"}, "confirmation": "Continue", "response": [{"value": "Sorted."}]},
        {"message": {"text": CORRECTED}, "response": [{"value": "Reversed."}]},
    ]
    return json.dumps({"requesterUsername": "ACCOUNT", "responderUsername": "Copilot", "requests": requests}).encode()


def gemini_cli():
    call = {"name": "replace", "args": {"file_path": "sort.py", "old_string": OLD, "new_string": NEW}}
    return lines(
        {"sessionId": "s", "projectHash": "h"},
        {"id": "1", "type": "user", "content": [{"text": ASKED}]},
        {"id": "2", "type": "gemini", "content": "Looking."},
        {"$set": {"lastUpdated": "2026-01-01"}},
        {"id": "2", "type": "gemini", "content": "Looking.", "toolCalls": [call]},
        {"id": "3", "type": "gemini", "content": "Sorted."},
        {"id": "4", "type": "info", "content": "Update available."},
        {"id": "5", "type": "user", "content": CORRECTED},
        {"id": "6", "type": "gemini", "content": "Reversed."},
    )


def cline():
    details = text("<environment_details>\n# Current Working Directory (/dev/shop) Files\n</environment_details>")
    edit = f"Looking.\n<replace_in_file>\n<path>sort.py</path>\n<diff>\n{BLOCK}\n</diff>\n</replace_in_file>"
    feedback = f"The user has provided feedback:\n<feedback>\n{CORRECTED}\n</feedback>"
    contents = [
        [text(f"<task>\n{ASKED}\n</task>"), details],
        [text(f"<thinking>Hm.</thinking>\n{edit}")],
        [text("[replace_in_file for 'sort.py'] Result:"), text("Saved."), details],
        [text("<attempt_completion>\n<result>\nSorted.\n</result>\n</attempt_completion>")],
        [text("[attempt_completion] Result:"), text(feedback), details],
        [text("Reversed.")],
    ]
    roles = ["user", "assistant"] * 3
    return json.dumps([{"role": role, "content": each} for role, each in zip(roles, contents, strict=True)]).encode()


def opencode():
    state = {"status": "completed", "input": {"filePath": "sort.py", "oldString": OLD, "newString": NEW}}
    messages = [
        ("user", [text(ASKED), text("Called the Read tool") | {"synthetic": True}]),
        ("assistant", [{"type": "reasoning", "text": "Hm."}, text("Looking.")]),
        ("assistant", [{"type": "tool", "tool": "edit", "state": state}, text("Sorted.")]),
        ("user", [text(CORRECTED)]),
        ("assistant", [text("Reversed.")]),
    ]
    listed = [{"info": {"role": role}, "parts": parts} for role, parts in messages]
    return json.dumps({"info": {"id": "s"}, "messages": listed}).encode()


def aider():
    return (
        "\n# aider chat started at 2026-01-02 03:04:05\n\n> Aider v0.80.0  \n\n"
        "#### /add sort.py  \n> Added sort.py  \n\n"
        f"#### {ASKED}  \n\nLooking.\n\nsort.py\n```python\n{BLOCK}\n```\n\nSorted.\n\n> Applied edit to sort.py  \n\n"
        f"#### {CORRECTED}  \n\nReversed.\n"
    ).encode()


def specstory():
    edit = f'<tool-use type="w" data-tool-name="edit_file">Edit file: sort.py\n```diff\n-{OLD}\n+{NEW}\n```'
    return (
        "<!-- Generated by SpecStory -->\n\n<!-- Claude Code Session s (2026-01-02 03:04:05Z) -->\n\n"
        "_**User**_\n\n<command-name>/clear</command-name>\n\n---\n\n"
        f"_**User**_\n\n{ASKED}\n\n---\n\n_**Agent (m 2026-01-02 03:05Z)**_\n\n"
        f"Looking.\n\n{edit}\n</tool-use>\n\n---\n\n"
        f"_****_\n\nSorted.\n\n---\n\n_**User**_\n\n{CORRECTED}\n\n---\n\n_**Assistant**_\n\nReversed.\n\n---\n"
    ).encode()


LOGS = {
    make.__name__.replace("_", "-"): make()
    for make in (claude_code, codex, cursor, copilot, gemini_cli, cline, opencode, aider, specstory)
}
