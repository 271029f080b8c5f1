"""What the calls and results of each coding agent's tools mean.

This needs only a step's name and text, so it also serves steps that were stored with nothing more.
"""

import json
import re
import shlex
from typing import Any

import orjson

from smellsort.chat import ActionKind, Edit, Meaning, Outcome
from smellsort.encoding import storable
from smellsort.patches import apply_patch_edits, search_replace_edits

_NAMES: dict[ActionKind, str] = {
    "read": "read notebookread readfile readfilev2 viewfile",
    "search": "grep glob ls list rg listdir listdirectory listfiles listcodedefinitionnames searchfiles filesearch "
    "searchfilecontent grepsearch globfilesearch codebasesearch semanticsearch findfiles findtextinfiles",
    "edit": "edit multiedit write notebookedit applypatch patch writefile writetofile createfile replace strreplace "
    "replaceinfile applydiff searchreplace searchandreplace replacestringinfile multireplacestringinfile editfile "
    "inserteditintofile insertcontent delete deletefile",
    "command": "bash powershell shell shellcommand execcommand localshellcall runshellcommand executecommand "
    "runinterminal runterminalcmd runterminalcommand",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_FILE_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "absolutePath", "target_file", "path")
_FOLDER_KEYS = ("path", "dir_path", "target_directory", "relative_workspace_path")
_PATTERN_KEYS = ("pattern", "regex", "query", "glob_pattern")
_OLD_KEYS = ("old_string", "oldString", "old_str", "search")
_NEW_KEYS = ("new_string", "newString", "new_str", "replace", "new_source", "code_edit", "code")

_REJECTED = re.compile(
    r"The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user|The user denied this op"
    r"|(?:Error: )?The user rejected permission|(?:\w+ ){0,2}(?:rejected|aborted) by user"
    r"|Permission (?:to use|for this) .* denied"
)
_FAILED = re.compile(
    r"<tool_use_error>|apply_patch verification failed|The tool execution failed|Command failed with exit code"
    r"|(?:Error: )?Exit code:? -?[1-9]|(?:[\w ]+: .*\n){1,3}Process exited with code -?[1-9]"
    r'|\{"output": ?".*"exit_?[cC]ode": ?-?[1-9]'
)


def kind_of(name: str) -> ActionKind:
    return _KINDS.get(re.sub(r"[\W_]", "", name.lower()).removeprefix("copilot"), "other")


def meaning_of(name: str, content: str) -> Meaning:
    kind = kind_of(name)
    arguments = _arguments(content)
    target = _text(arguments, *_FILE_KEYS)
    if kind == "search":
        target = " in ".join(filter(None, [_text(arguments, *_PATTERN_KEYS), _text(arguments, *_FOLDER_KEYS)]))
    elif kind == "edit" and target and name.lower().startswith("delete"):
        return Meaning(kind, edits=(Edit(target, None, "", "deleted"),))
    elif kind == "edit":
        patch = _command_line(arguments) if arguments else content
        if edits := _edits(arguments, name) or tuple(apply_patch_edits(patch)):
            return Meaning(kind, edits=edits)
    elif kind == "command":
        target = _command_line(arguments) if arguments else content
        if "apply_patch" in target and (edits := tuple(apply_patch_edits(target))):
            return Meaning("edit", edits=edits)
    return Meaning(kind, target) if target and kind != "other" else Meaning("other", _readable(arguments))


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


def _readable(arguments: dict[str, Any]) -> str:
    """A line for each argument, and for each item of a list, with texts as they were written."""

    def shown(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    lines = (
        f"{name}:"
        + ("".join(f"\n- {shown(item)}" for item in value) if isinstance(value, list) else f" {shown(value)}")
        for name, value in arguments.items()
    )
    return storable("\n".join(lines))


def _text(arguments: dict[str, Any], *keys: str) -> str:
    return storable(next((value for key in keys if isinstance(value := arguments.get(key), str)), ""))


def _command_line(arguments: dict[str, Any]) -> str:
    words = arguments.get("command")
    if not isinstance(words, list):
        return _text(arguments, "command", "cmd", "input", "patch", "patchText")
    words = [storable(str(word)) for word in words]
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return "\n".join(words) if words[:1] == ["apply_patch"] else shlex.join(words)


def _edits(arguments: dict[str, Any], name: str) -> tuple[Edit, ...]:
    file = _text(arguments, *_FILE_KEYS)
    if file and (isinstance(arguments.get("content"), str) or isinstance(arguments.get("contents"), str)):
        return (Edit(file, None, _text(arguments, "content", "contents"), "part" if "insert" in name else "file"),)
    if file and (blocks := _text(arguments, "diff")):
        return tuple(search_replace_edits(file, blocks))
    parts = arguments.get("edits") or arguments.get("replacements")
    return tuple(
        Edit(
            own_file,
            _text(part, *_OLD_KEYS),
            _text(part, *_NEW_KEYS),
            everywhere=True in (part.get("replace_all"), part.get("replaceAll")),
        )
        for part in (parts if isinstance(parts, list) else [arguments])
        if isinstance(part, dict) and any(key in part for key in _NEW_KEYS)
        if (own_file := _text(part, *_FILE_KEYS) or file)
    )
