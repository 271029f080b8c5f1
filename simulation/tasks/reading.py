"""Task files, in any container that chat logs come in, and TOML files of one task each."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from simulation.tasks.formats import task_from
from simulation.tasks.task import Task
from smellsort.encoding import text_of
from smellsort.errors import InputError
from smellsort.plurals import counted
from smellsort.readers import ChatReader, Skip
from smellsort.readers.paths import files_under
from smellsort.readers.records import WHOLE_FILE, Format, Record

STARTER = "starter"
STARTER_FOLDER = Path(__file__).with_name("starter")


@dataclass
class TaskSet:
    """`not_coding` counts the WildBench tasks that were left out for their tags."""

    name: str
    tasks: dict[str, Task] = field(default_factory=dict)
    skipped: list[Skip] = field(default_factory=list)
    not_coding: int = 0
    is_starter: bool = False


def read_tasks(path: str | Path) -> TaskSet:
    """A file, a folder, or the word `starter` for the built-in set. A folder of that name is `./starter`."""
    is_starter = path == STARTER
    folder = STARTER_FOLDER if is_starter else Path(path)
    reader = _TaskReader(TaskSet(STARTER if is_starter else folder.resolve().name, is_starter=is_starter))
    for file in files_under(folder):
        try:
            with file.open("rb") as stream:
                reader.take(stream, str(file), is_named=file == folder)
        except OSError as error:
            reader.found.skipped.append(Skip(WHOLE_FILE, f"It cannot be opened: {error.strerror}.", str(file)))
    return reader.result()


def read_uploaded_tasks(stream: IO[bytes], name: str) -> TaskSet:
    reader = _TaskReader(TaskSet(name))
    reader.take(stream, name, is_named=True)
    return reader.result()


class _TaskReader(ChatReader):
    """Leaves archives, encodings and broken lines to the chat reader, and takes the records that it finds."""

    def __init__(self, found: TaskSet) -> None:
        super().__init__(format="wildbench")
        self.found = found

    def take(self, stream: IO[bytes], name: str, *, is_named: bool) -> None:
        is_toml = name.lower().endswith(".toml")
        items = self.read_records([_toml(stream)], name) if is_toml else self.read(stream, name, is_named=is_named)
        self.found.skipped += [_reworded(item) for item in items if isinstance(item, Skip)]

    def read_records(self, records: Iterable[Record | Skip], name: str, known: Format | None = None) -> Iterator[Skip]:
        for record in records:
            if isinstance(record, Skip):
                yield replace(record, file=name)
                continue
            try:
                self._add(task_from(record.value))
            except InputError as error:
                yield Skip(record.where, str(error), name)

    def result(self) -> TaskSet:
        found = self.found
        if not found.tasks:
            causes = (
                [f"It holds {counted(found.not_coding, 'task')}, but none about coding."] if found.not_coding else []
            )
            causes += [str(skip) for skip in found.skipped[:3]]
            raise InputError(" ".join([f"No tasks were found in {found.name}.", *(causes or ["It is empty."])]))
        return found

    def _add(self, task: Task | None) -> None:
        if task is None:
            self.found.not_coding += 1
        elif self.found.tasks.setdefault(task.id, task) != task:
            raise InputError(f"Another task already has the id “{task.id}”.")


def _toml(stream: IO[bytes]) -> Record | Skip:
    try:
        return Record(WHOLE_FILE, tomllib.loads(text_of(stream.read())))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Skip(WHOLE_FILE, f"It is not valid TOML: {error}.")


def _reworded(skip: Skip) -> Skip:
    if skip.reason.startswith(("It is not a chat log", "It is not JSON")):
        return replace(skip, reason="It is not JSON, JSON Lines, Parquet or TOML.")
    return skip
