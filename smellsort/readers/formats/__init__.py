"""The chat formats. A record belongs to the first one here that recognises it."""

from collections.abc import Iterable

from smellsort.readers.formats import (
    chatgpt,
    claude,
    claude_code,
    codex,
    devgpt,
    lmsys,
    openai,
    sharegpt,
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
        openai.FORMAT,
        claude_code.FORMAT,
        table.FORMAT,
        codex.FORMAT,
    )
}
ENVELOPES = {known.envelope for known in FORMATS.values() if known.envelope}


def recognise(value: object, among: Iterable[Format]) -> Format | None:
    return next((known for known in among if known.recognises(value)), None) if isinstance(value, dict) else None
