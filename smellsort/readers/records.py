"""What passes between containers, formats and the caller."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from smellsort.chat import Conversation
from smellsort.errors import InputError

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


@dataclass(frozen=True)
class Format:
    """A chat format. It has `convert` if each record stands alone, and `gather` if a chat can span records.

    `licence` is preset for public data sets. `envelope` is the key under which a single object holds the records.
    """

    name: str
    title: str
    recognises: Callable[[Fields], bool]
    convert: Callable[[Fields], Iterable[Conversation]] | None = None
    gather: Callable[[Iterable[Record]], Iterable[Found]] | None = None
    licence: str = ""
    envelope: str = ""


def attempt(where: str, convert: Callable[..., Iterable[Conversation]], *arguments: Any) -> Iterator[Found]:
    """What `convert` gives, or the reason why not, so that a bad record costs that record only."""
    try:
        yield from convert(*arguments)
    except InputError as error:
        yield Skip(where, str(error))
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
        yield Skip(where, f"A field of the record has an unexpected shape ({error}).")


def fields(value: object) -> Fields:
    """An object that may be null or missing."""
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Fields]:
    """The objects of a list that may be null or missing."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
