"""What passes between containers, formats and the caller."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any, NamedTuple

from smellsort.chat import Conversation
from smellsort.errors import InputError
from smellsort.readers.metadata import Keeper

Fields = dict[str, Any]
WHOLE_FILE = "whole file"


class Record(NamedTuple):
    where: str
    value: Any


@dataclass(frozen=True, slots=True)
class Skip:
    """Input that could not be used: its place, the reason and its file."""

    where: str
    reason: str
    file: str = ""

    def as_json(self) -> dict[str, str]:
        return {"file": self.file, "where": self.where, "reason": self.reason}

    def __str__(self) -> str:
        return f"{self.file}, {self.where}: {self.reason}"


Found = Conversation | Skip


Location = Path | zipfile.Path

# What a reader may leave out, by the key under which it is counted.
LEFT_OUT = {
    "subagent_logs": "Logs of sub-agents that could not be joined to their chat",
    "subagent_messages": "Sub-agents' own prose",
    "tool_messages": "Text that the tool added",
    "local_commands": "Commands and buttons that the tool handled itself",
    "unsent_messages": "Queued messages that were never sent",
    "reasoning": "Blocks of a model's reasoning",
    "empty_logs": "Logs in which nobody said anything",
    "other_files": "Files that are not chat logs",
}


@dataclass(frozen=True)
class Log:
    """The records of one file. `location` leads to the files beside it, in a folder or a zip."""

    records: Iterable[Record]
    name: str = ""
    location: Location | None = None
    left_out: Counter[str] = field(default_factory=Counter)
    keeper: Keeper = field(default_factory=Keeper)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    @property
    def path(self) -> PurePath:
        # It takes both kinds of slash.
        return PureWindowsPath(self.location if isinstance(self.location, Path) else self.name)


@dataclass(frozen=True)
class Format:
    """A chat format. It has `convert` if each record stands alone, and `gather` if a chat can span records.

    `licence` is preset for public data sets. `envelope` is the key under which a single object holds the records.
    A format of plain text is known by its `opening`, and its records are its lines.
    """

    name: str
    title: str
    recognises: Callable[[Fields], bool]
    convert: Callable[[Fields], Iterable[Conversation]] | None = None
    gather: Callable[[Log], Iterable[Found]] | None = None
    licence: str = ""
    envelope: str = ""
    opening: re.Pattern[str] | None = None


def attempt(where: str, convert: Callable[..., Iterable[Conversation] | None], *arguments: Any) -> Iterator[Found]:
    """What `convert` gives, or the reason why not, so that a bad record costs that record only."""
    try:
        yield from convert(*arguments) or ()
    except InputError as error:
        yield Skip(where, str(error))
    except (OverflowError, TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
        yield Skip(where, f"A field of the record has an unexpected shape ({error}).")


def fields(value: object) -> Fields:
    """An object that may be null or missing."""
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Fields]:
    """The objects of a list that may be null or missing."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first_text(record: Fields, *keys: str) -> str:
    """The first of these fields that holds text."""
    for key in keys:
        if isinstance(value := record.get(key), str) and value:
            return value
    return ""


def first_value(record: Fields, *keys: str) -> Any:
    for key in keys:
        if (value := record.get(key)) is not None:
            return value
    return None
