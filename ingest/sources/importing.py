"""An import: planning its parts, reading a part in batches, and its report."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.utils import timezone

from ingest.bulk import writing_in_bulk
from ingest.explore.indexing import request_indexing
from ingest.models import SkippedInput, Source, SourceFile
from ingest.sources import licences
from ingest.sources.files import discard_uploads, location_of, open_file, reader_for
from ingest.sources.rows import Hashed
from ingest.sources.storing import hashed, store_batch
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.readers import ChatReader, Skip
from smellsort.readers.paths import nothing_found
from smellsort.readers.pieces import Piece, cut_into_pieces, read_piece
from smellsort.readers.records import WHOLE_FILE, Found
from workspace.jobs.run import JobRun

PART_BYTES = 64 << 20
PART_FILES = 500
# A batch is written in about 50 ms, which is as long as an annotator's save should wait for SQLite.
BATCH_RECORDS = 500
BATCH_CHARACTERS = 3_000_000
RENAMED_NAMED = 20


def source_of(run: JobRun) -> Source:
    source = Source.objects.filter(project=run.project, pk=run.params["source"], withdrawn_at=None).first()
    if source is None:
        raise RefusedError("The source has been deleted or withdrawn.")
    return source


def plan_parts(run: JobRun, source: Source) -> list[dict[str, Any]]:
    """Hashes the files, and deals them into parts: a piece of a large file, or several small files."""
    parts: list[dict[str, Any]] = []
    files, room = list(source.files.all()), 0
    for file in files:
        run.progress(message=f"Checking {file.name}")
        pieces = _survey(source, file, may_cut=file.size > PART_BYTES and not run.job.in_foreground)
        if pieces:
            parts += [{"files": [file.pk], "piece": piece} for piece in pieces]
            room = 0
        elif room > file.size and len(parts[-1]["files"]) < PART_FILES:
            parts[-1]["files"].append(file.pk)
            room -= file.size
        else:
            parts.append({"files": [file.pk]})
            room = PART_BYTES - file.size
    hashes = sorted(file.sha256 for file in files)
    source.sha256 = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
    with run.batch(checkpoint={"parts": parts}, message=""):
        SourceFile.objects.bulk_update(files, ["sha256"], batch_size=200)
        source.save(update_fields=["sha256"])
    return parts


def _survey(source: Source, file: SourceFile, *, may_cut: bool) -> list[Piece]:
    try:
        with open_file(file) as stream:
            digest = hashlib.sha256()
            while block := stream.read(1 << 20):
                digest.update(block)
            file.sha256 = digest.hexdigest()
            return cut_into_pieces(reader_for(source), stream, PART_BYTES) if may_cut else []
    except InputError:
        return []  # Its part reports it.


class PartImport:
    """Reads one part. Reading is repeatable, so a restart passes over as many items as its checkpoint counts."""

    def __init__(self, run: JobRun) -> None:
        self.run, self.source = run, source_of(run)
        self.reader: ChatReader = reader_for(self.source)
        self.files = list(self.source.files.filter(pk__in=run.params["files"]))
        self.piece = Piece(*run.params["piece"]) if run.params.get("piece") else None
        self.share_read = 0.0

    def __call__(self) -> dict[str, Any]:
        with writing_in_bulk():
            for chats, skips in _batches(islice(self._items(), self.run.checkpoint.get("items", 0), None)):
                self._commit(chats, skips)
        return {
            "counts": self.run.checkpoint.get("counts", {}),
            "renamed": self.run.checkpoint.get("renamed", []),
            "left_out": +self.reader.left_out,
            "empty": [skip.as_json() for skip in self.reader.empty_files],
            "formats": [*self.reader.formats_seen],
        }

    def _items(self) -> Iterator[Found]:
        total, before = sum(file.size for file in self.files) or 1, 0
        start, length = (self.piece.start, self.piece.end - self.piece.start) if self.piece else (0, total)
        for file in self.files:
            try:
                stream = open_file(file)
            except InputError as error:
                if file.upload:  # The storage may be away for a while, and the job can be resumed.
                    raise
                yield Skip(WHOLE_FILE, str(error), file.name)
                continue
            with stream:
                if self.piece:
                    items = read_piece(self.reader, stream, file.name, self.piece)
                else:
                    items = self.reader.read(stream, file.name, is_named=file.is_named, location=location_of(file))
                for number, item in enumerate(items):
                    if number % 100 == 0 and not (self.piece and self.piece.first_line is None):
                        self.share_read = min(1, (before + stream.tell() - start) / length)
                    yield item
            before += file.size

    def _commit(self, chats: list[Hashed], skips: list[Skip]) -> None:
        state = self.run.checkpoint
        items = state.get("items", 0) + len(chats) + len(skips)
        with self.run.batch(done=round(self.share_read * 1000), total=1000, message=counted(items, "record")):
            if chats:
                self._note_formats()
            outcome = store_batch(self.source, chats)
            reason = "This chat was withdrawn with its source, so its text is not stored again."
            skips += [Skip(f"conversation {key}", reason, self.source.name) for key in outcome.refused]
            SkippedInput.objects.bulk_create(
                SkippedInput(source=self.source, job_id=self.run.job.parent_id, **skip.as_json()) for skip in skips
            )
            counts = outcome.counts + Counter(state.get("counts", {})) + Counter(renamed=len(outcome.renamed))
            state.update(
                items=items, counts=counts, renamed=[*state.get("renamed", []), *outcome.renamed][:RENAMED_NAMED]
            )

    def _note_formats(self) -> None:
        """The licence is set with the first conversations, so that it is right even if the import stops."""
        if self.reader.formats_seen <= set(self.source.format.split(",")):
            return
        source = self.source = Source.objects.select_for_update(no_key=True).get(pk=self.source.pk)
        formats = self.reader.formats_seen | set(filter(None, source.format.split(",")))
        source.format = ",".join(sorted(formats))
        source.licence, source.sharing = licences.terms(formats, source.options.get("licence", ""))
        source.save(update_fields=["format", "licence", "sharing"])


def _batches(items: Iterable[Found]) -> Iterator[tuple[list[Hashed], list[Skip]]]:
    chats: list[Hashed] = []
    skips: list[Skip] = []
    size = 0
    for item in items:
        if isinstance(item, Skip):
            skips.append(item)
        else:
            chats.append(hashed(item))
            for turn in item.turns:
                size += len(turn.prompt) + len(turn.reply)
                if turn.steps:
                    size += sum(len(step.content) for step in turn.steps)
        if size >= BATCH_CHARACTERS or len(chats) + len(skips) >= BATCH_RECORDS:
            yield chats, skips
            chats, skips, size = [], [], 0
    if chats or skips:
        yield chats, skips


def finish(run: JobRun, results: list[dict[str, Any]]) -> dict[str, Any]:
    source = source_of(run)
    counts: Counter[str] = sum((Counter(result["counts"]) for result in results), Counter())
    formats = {name for result in results for name in result["formats"]}
    empty = [Skip(**skip) for result in results for skip in result["empty"]]
    skips = source.skips.filter(job=run.job)
    if not counts:
        raise nothing_found(source.name, [Skip(row.where, row.reason, row.file) for row in skips[:3]] or empty)
    if not run.checkpoint.get("is_finished"):
        unexplained = ChatReader(formats_seen=formats, empty_files=empty).unexplained_empty_files()
        # What a killed command had stored counts as duplicates in the run that completes it, but is this source's.
        earlier = max(0, source.conversations.latest_readings().count() - counts["imported"])
        earlier = min(earlier, counts["duplicates"])
        with run.batch(checkpoint={**run.checkpoint, "is_finished": True}):
            SkippedInput.objects.bulk_create(
                SkippedInput(source=source, job=run.job, **s.as_json()) for s in unexplained
            )
            source.imported, source.duplicates = counts["imported"] + earlier, counts["duplicates"] - earlier
            source.extended, source.skipped, source.imported_at = counts["extended"], skips.count(), timezone.now()
            source.renamed = counts["renamed"]
            source.left_out = dict(sum((Counter(result.get("left_out", {})) for result in results), Counter()))
            report = ["imported", "duplicates", "extended", "skipped", "renamed", "left_out", "imported_at"]
            source.save(update_fields=report)
            discard_uploads(source)
            if source.imported or source.extended:
                request_indexing(project=run.project)
    return {
        **{key: counts[key] for key in ("imported", "duplicates", "extended", "renamed")},
        "renamed_ids": [key for result in results for key in result.get("renamed", [])][:RENAMED_NAMED],
        "skipped": source.skipped,
        "left_out": source.left_out,
    }
