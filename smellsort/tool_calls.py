"""What the calls and results of each coding agent's tools mean.

This needs only a step's name and text, so it also serves steps that were stored with nothing more.
"""

import re
import shlex
from typing import Any

import orjson

from smellsort.chat import ActionKind, Edit, Meaning, Outcome
from smellsort.patches import apply_patch_edits

_NAMES: dict[ActionKind, str] = {
    "read": "read notebookread",
    "search": "grep glob ls",
    "edit": "edit multiedit write notebookedit applypatch",
    "command": "bash shell shellcommand execcommand localshellcall",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_FILE_KEYS = ("file_path", "notebook_path", "path")

_REJECTED = re.compile(r"The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user")
_FAILED = re.compile(r"<tool_use_error>|(?:Error: )?Exit code:? -?[1-9]|apply_patch verification failed")


def meaning_of(name: str, content: str) -> Meaning:
    kind = _KINDS.get(re.sub(r"[\W_]", "", name.lower()), "other")
    if kind == "other":
        return Meaning(kind)
    arguments = _arguments(content)
    if kind == "read":
        target = _text(arguments, *_FILE_KEYS)
    elif kind == "search":
        target = " in ".join(filter(None, [_text(arguments, "pattern"), _text(arguments, "path")]))
    else:
        target = _command_line(arguments) if arguments else content
        if edits := _edits(arguments) if kind == "edit" else ():
            return Meaning("edit", edits=edits)
        if (kind == "edit" or "apply_patch" in target) and (edits := tuple(apply_patch_edits(target))):
            return Meaning("edit", edits=edits)
    return Meaning(kind, target) if target and kind != "edit" else Meaning("other")


def outcome_of(result: str) -> Outcome:
    """The outcome that a result's text tells, where the reader gave none."""
    if _REJECTED.match(result):
        return "rejected"
    return "failed" if _FAILED.match(result) else "done"


def _arguments(content: str) -> dict[str, Any]:
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError:
        return {}
    return value if isinstance(value, dict) else {}


def _text(arguments: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := arguments.get(key), str)), "")


def _command_line(arguments: dict[str, Any]) -> str:
    words = arguments.get("command")
    if not isinstance(words, list):
        return _text(arguments, "command", "cmd", "input")
    words = [str(word) for word in words]
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return "\n".join(words) if words[:1] == ["apply_patch"] else shlex.join(words)


def _edits(arguments: dict[str, Any]) -> tuple[Edit, ...]:
    if not (file := _text(arguments, *_FILE_KEYS)):
        return ()
    if isinstance(arguments.get("content"), str):
        return (Edit(file, None, arguments["content"], "file"),)
    parts = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
    return tuple(
        Edit(file, _text(part, "old_string"), _text(part, "new_string", "new_source"))
        for part in parts
        if isinstance(part, dict) and ("new_string" in part or "new_source" in part)
    )
