"""From files, archives and folders to conversations: telling by content what each file is."""

import codecs
import io
import json
import shutil
import tempfile
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from smellsort.chat import Conversation
from smellsort.encoding import detect_encoding, storable
from smellsort.errors import InputError
from smellsort.readers import archives, json_records, limits
from smellsort.readers.formats import ENVELOPES, FORMATS, recognise, table
from smellsort.readers.formats.unsupported import is_prompt_history, unsupported_tool
from smellsort.readers.metadata import Keeper
from smellsort.readers.parquet_records import parquet_records
from smellsort.readers.records import WHOLE_FILE, Fields, Format, Found, Location, Log, Record, Skip, attempt, fields
from smellsort.tables import ColumnError

HEAD_BYTES = 1 << 16
_RECORDS_TO_RECOGNISE = 200
_CHAT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".parquet", ".gz", ".zst", ".zip")
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh9")


class NotChatsError(InputError):
    """A file of another kind, which is passed over in silence inside an archive or a folder."""


def is_litter(parts: tuple[str, ...]) -> bool:
    return any(part in ("__MACOSX", ".git") or part.startswith(("._", "~$")) for part in parts)


@dataclass
class ChatReader:
    """Reads files one after another, and remembers which formats it met."""

    format: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    formats_seen: set[str] = field(default_factory=set)
    empty_files: list[Skip] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # By the keys of `LEFT_OUT`.
    # For a preview: how far to read where chats span records, and the columns of the last table.
    record_limit: int | None = None
    table_headers: list[str] = field(default_factory=list)
    table_columns: dict[str, str] = field(default_factory=dict)
    keeper: Keeper = field(default_factory=Keeper)
    _location: Location | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.format and self.format not in FORMATS:
            raise InputError(f"There is no format “{self.format}”. The formats are: {', '.join(FORMATS)}.")

    def unexplained_empty_files(self) -> list[Skip]:
        """Claude Code leaves many logs with nothing in them, so among its logs they are not worth a report."""
        return [] if "claude-code" in self.formats_seen else self.empty_files

    def read_path(self, path: Path, *, is_named: bool = True) -> Iterator[Found]:
        try:
            stream = path.open("rb", buffering=1 << 20)
        except OSError as error:
            yield Skip(WHOLE_FILE, f"It cannot be opened: {error.strerror}.", storable(str(path)))
            return
        with stream:
            yield from self.read(stream, str(path), is_named=is_named, location=path.absolute())

    def read(
        self, stream: IO[bytes], name: str, *, is_named: bool = True, location: Path | None = None
    ) -> Generator[Found, None, None]:
        """Reads a seekable stream. A file that the user named is reported if it gives nothing."""
        name, is_empty, self._location = storable(name), True, location
        subagent_logs = self.left_out["subagent_logs"]
        budget = archives.Budget(stream.seek(0, io.SEEK_END))
        try:
            for item in self._file(stream, name, budget, 0):
                is_empty = False
                yield item
        except (NotChatsError, ColumnError) as error:
            if is_named:
                yield Skip(WHOLE_FILE, storable(str(error)), name)
            else:
                self.left_out["other_files"] += 1
        except InputError as error:
            yield Skip(WHOLE_FILE, storable(str(error)), name)
        else:
            if is_empty and is_named:
                is_subagent = self.left_out["subagent_logs"] > subagent_logs
                reason = (
                    "It is a sub-agent's log, not a person's chat."
                    if is_subagent
                    else "It is empty, or holds no chats."
                )
                self.empty_files.append(Skip(WHOLE_FILE, reason, name))

    def read_records(self, records: Iterable[Record | Skip], name: str, known: Format | None = None) -> Iterator[Found]:
        if known is None:
            known, records = self.recognise(records, name)
        if known is None:
            return
        records = _until_hopeless(records, is_text=bool(known.opening))
        if known.gather:
            self.formats_seen.add(known.name)
            found = self._gathered(known, islice(records, self.record_limit), name)
        else:
            found = self._converted(known, records, name)
        yield from _placed(found, name)

    def recognise(self, records: Iterable[Record | Skip], name: str) -> tuple[Format | None, Iterable[Record | Skip]]:
        """The format of the first record that has one, and all the records again."""
        remaining = iter(records)
        ahead: list[Record | Skip] = []
        for record in remaining:
            if isinstance(record, Record) and not ahead and self.format != "table":
                _refuse_unsupported(fields(record.value))
            ahead.append(record)
            if isinstance(record, Record) and (known := self._format_of(record.value)):
                return known, chain(ahead, remaining)
            if len(ahead) == _RECORDS_TO_RECOGNISE:
                break
        if not ahead:
            return None, ()
        first = ahead[0]
        if isinstance(first, Skip):
            error = InputError if name.lower().endswith(_CHAT_SUFFIXES) else NotChatsError
            raise error(f"At {first.where}: {first.reason}")
        wanted = f"the format {self.format}" if self.format else "any format that Smellsort reads"
        raise NotChatsError(f"It is not a chat log in {wanted}. {_describe(first.value)}")

    def _format_of(self, value: Any) -> Format | None:
        return recognise(value, self._formats())

    def _formats(self) -> Iterable[Format]:
        return [FORMATS[self.format]] if self.format else FORMATS.values()

    def _gathered(self, known: Format, records: Iterable[Record | Skip], name: str) -> Iterator[Found]:
        skips: deque[Skip] = deque()
        kept: dict[str, str] = {}

        def sound() -> Iterator[Record]:
            for record in records:
                if isinstance(record, Skip):
                    skips.append(record)
                elif isinstance(record.value, str if known.opening else dict):
                    # A log is one chat, which gets the first value of each key. A table's chats each have their own.
                    if not known.opening and known is not table.FORMAT:
                        kept.update(self.keeper.of_record(fields(record.value)) | kept)
                    yield record
                else:
                    skips.append(Skip(record.where, f"The record is not a conversation. {_describe(record.value)}"))

        log = Log(sound(), name, self._location, self.left_out, self.keeper)
        yield from _with_metadata(known.gather(log) if known.gather else (), kept)
        yield from skips

    def _converted(self, known: Format, records: Iterable[Record | Skip], name: str) -> Iterator[Found]:
        for record in records:
            if isinstance(record, Skip):
                yield record
                continue
            where, value = record
            own = known if isinstance(value, dict) and known.recognises(value) else self._format_of(value)
            if own is None:
                yield Skip(where, f"The record is not a conversation. {_describe(value)}")
                continue
            self.formats_seen.add(own.name)
            if own.convert:
                yield from _with_metadata(attempt(where, own.convert, value), self.keeper.of_record(value))
            else:
                yield from self._gathered(own, [record], name)

    def _file(self, stream: IO[bytes], name: str, budget: archives.Budget, depth: int) -> Iterator[Found]:
        stream.seek(0)
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        if head.startswith(b"\x1f\x8b"):
            yield from self._unpacked(archives.gunzip(stream, budget), name, budget, depth)
        elif head.startswith(b"\x28\xb5\x2f\xfd"):
            yield from self._unpacked(archives.unzstd(stream, budget), name, budget, depth)
        elif head.startswith(b"PK") and head[2:4] in (b"\x03\x04", b"\x05\x06"):
            with archives.on_disk(stream) as file:
                yield from (
                    self._table(file, name) if archives.is_workbook(file) else self._zip(file, name, budget, depth)
                )
        elif head.startswith(b"PAR1"):
            with archives.on_disk(stream) as file:
                yield from self.read_records(parquet_records(file, self.keeper), name)
        elif head.startswith(_OTHER_ARCHIVES) or head[257:262] == b"ustar":
            raise NotChatsError("It is an archive other than zip, gzip or Zstandard. Unpack it and import its files.")
        else:
            yield from self._text(stream, name, head)

    def _text(self, stream: IO[bytes], name: str, head: bytes) -> Iterator[Found]:
        encoding = json.detect_encoding(head)
        text = head.decode(encoding, "replace").lstrip()
        if not text and len(head) < HEAD_BYTES:
            return
        if text.startswith("version https://git-lfs"):
            raise InputError("It is a Git LFS pointer, not the data. Run `git lfs pull`, or download the file itself.")
        if known := self._text_format(text, name):
            with closing(_line_records(stream)) as lines:
                yield from self.read_records(lines, name, known)
        elif not json_records.looks_like_json(text):
            if text.startswith("<") or "\0" in text[:20] or name.lower().endswith(".md"):
                raise NotChatsError("It is not JSON, Parquet, a table, or a history of Aider or SpecStory.")
            yield from self._table(stream, name)
        elif encoding.startswith("utf-8") and json_records.is_json_lines(text, ENVELOPES):
            yield from self.read_records(json_records.line_records(stream), name)
        elif json_records.is_json_lines(text, ENVELOPES):
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(codecs.EncodedFile(stream, "utf-8", encoding, "replace"), copy)
                copy.seek(0)
                yield from self.read_records(json_records.line_records(copy), name)
        else:
            records = json_records.document_records(stream, encoding, ENVELOPES, self._is_whole_chat)
            with closing(records):
                yield from self.read_records(records, name)

    def _text_format(self, head: str, name: str) -> Format | None:
        """A table's cell may quote such a chat, so only in a Markdown file may other text come first."""
        is_markdown = name.lower().endswith(".md") or bool(self.format)
        head = head.lstrip("\ufeff \r\n")
        for known in self._formats():
            if known.opening and (known.opening.search(head) if is_markdown else known.opening.match(head)):
                return known
        return None

    def _is_whole_chat(self, value: Any) -> bool:
        known = self._format_of(value)
        return known is not None and known.name not in ("table", "codex", "cline", "cursor")

    def _table(self, stream: IO[bytes], name: str) -> Iterator[Found]:
        if self.format not in (None, "", "table"):
            raise NotChatsError(f"It is not a chat log in the format {self.format}.")
        try:
            with table.open_chat_table(stream, PurePosixPath(name).name, self.mapping) as opened:
                self.table_headers, self.table_columns = list(filter(None, opened.headers)), opened.columns
                found = table.table_chats(opened, self.mapping, self.record_limit, self.keeper)
                self.formats_seen.add(table.FORMAT.name)
                yield from _placed(found, name)
        except ColumnError as error:
            self.table_headers = self.table_headers or error.found
            raise

    def _zip(self, stream: IO[bytes], name: str, budget: archives.Budget, depth: int) -> Iterator[Found]:
        for inner, content in archives.zip_members(stream, budget):
            path = f"{name}/{storable(inner)}"
            try:
                if isinstance(content, InputError):
                    raise content
                if not is_litter(PurePosixPath(inner).parts):
                    self._location = content.location
                    yield from self._unpacked(content, path, budget, depth)
            except (NotChatsError, ColumnError):
                self.left_out["other_files"] += 1
            except archives.ExpansionError:
                raise
            except InputError as error:
                yield Skip(WHOLE_FILE, storable(str(error)), path)

    def _unpacked(self, content: archives.Unpacked, name: str, budget: archives.Budget, depth: int) -> Iterator[Found]:
        if depth == limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"Archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep.")
        last = None
        for last in self._file(io.BufferedReader(content, HEAD_BYTES), name, budget, depth + 1):
            yield last
        if content.damage and not (isinstance(last, Skip) and last.reason == content.damage):
            yield Skip("end of file", content.damage, name)


def _until_hopeless(records: Iterable[Record | Skip], *, is_text: bool) -> Iterator[Record | Skip]:
    bad = 0
    for record in records:
        is_sound = isinstance(record, Record) and (is_text or bool(fields(record.value)))
        bad = 0 if is_sound else bad + 1
        if bad > limits.MAX_BAD_RECORDS_IN_A_ROW:
            reason = f"After {limits.MAX_BAD_RECORDS_IN_A_ROW:,} unusable records in a row, the rest was not read."
            yield Skip(record.where, reason)
            return
        yield record


def _refuse_unsupported(first: Fields) -> None:
    if tool := unsupported_tool(first):
        raise InputError(f"It is a log of {tool}, which Smellsort does not read.")
    if is_prompt_history(first):
        raise NotChatsError("It is Gemini CLI's list of prompts. The chats are in the folder `chats` beside it.")


def _line_records(stream: IO[bytes]) -> Generator[Record, None, None]:
    text = io.TextIOWrapper(stream, detect_encoding(stream), "replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(limits.MAX_RECORD_BYTES), ""), 1):
            yield Record(f"line {number}", line.removesuffix("\n"))
    finally:
        if not stream.closed:
            text.detach()


def _with_metadata(found: Iterable[Found], kept: Mapping[str, str]) -> Iterator[Found]:
    for item in found:
        yield replace(item, metadata={**item.metadata, **kept}) if kept and isinstance(item, Conversation) else item


def _placed(found: Iterable[Found], name: str) -> Iterator[Found]:
    for item in found:
        yield replace(item, file=name, reason=storable(item.reason)) if isinstance(item, Skip) else item


def _describe(value: Any) -> str:
    if isinstance(value, dict):
        return f"Its fields are: {', '.join(key[:30] for key in list(value)[:12]) or 'none'}."
    return "It is not a JSON object."
