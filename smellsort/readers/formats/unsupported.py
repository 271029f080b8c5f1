"""Files that look enough like a known format to be misread, and the logs of tools that have no reader."""

from smellsort.readers.records import Fields, fields


def unsupported_tool(first: Fields) -> str:
    """What wrote the file that opens with this record, if it is known to have no reader."""
    kind = first.get("type")
    marks = {
        "Qwen Code": "parentUuid" in first and ("parts" in fields(first.get("message")) or "systemPayload" in first),
        "GitHub Copilot CLI": kind == "session.start",
        "Factory Droid": kind == "session_start",
        "an agent's streamed output": "session_id" in first
        and (kind == "message" or (kind == "system" and "subtype" in first)),
        "pi or OpenClaw": kind == "session" and "cwd" in first,
        "Kimi Code": kind == "metadata" and "protocol_version" in first,
        "Antigravity": "step_index" in first and "source" in first,
        "VS Code's chat storage (use “Chat: Export Chat”)": first.get("kind") == 0
        and "requests" in fields(first.get("v")),
    }
    return next((tool for tool, is_marked in marks.items() if is_marked), "")


def is_prompt_history(first: Fields) -> bool:
    """Gemini CLI's `logs.json` repeats the prompts of its chats, under the same ids."""
    return first.keys() == {"sessionId", "messageId", "type", "message", "timestamp"} and first["type"] == "user"
