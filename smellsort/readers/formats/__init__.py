"""The chat formats. A record belongs to the first one here that recognises it."""

from collections.abc import Iterable

from smellsort.readers.formats import (
    aider,
    chatgpt,
    claude,
    claude_code,
    cline,
    codex,
    copilot,
    cursor,
    devgpt,
    gemini_cli,
    lmsys,
    open_webui,
    openai,
    opencode,
    sharegpt,
    specstory,
    table,
    wildbench,
    wildchat,
)
from smellsort.readers.records import Format

FORMATS = {
    known.name: known
    for known in (
        wildchat.FORMAT,
        lmsys.FORMAT,
        sharegpt.FORMAT,
        chatgpt.FORMAT,
        claude.FORMAT,
        devgpt.FORMAT,
        wildbench.FORMAT,
        open_webui.FORMAT,
        gemini_cli.FORMAT,
        opencode.FORMAT,
        openai.FORMAT,
        claude_code.FORMAT,
        copilot.FORMAT,
        cursor.FORMAT,
        cline.FORMAT,
        aider.FORMAT,
        specstory.FORMAT,
        table.FORMAT,
        codex.FORMAT,
    )
}
ENVELOPES = {known.envelope for known in FORMATS.values() if known.envelope}


def recognise(value: object, among: Iterable[Format]) -> Format | None:
    return next((known for known in among if known.recognises(value)), None) if isinstance(value, dict) else None
