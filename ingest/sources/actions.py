import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from ingest.explore.indexing import request_indexing
from ingest.models import Conversation, Source, SourceFile
from ingest.sources import deleting, licences
from ingest.sources.files import discard_uploads
from ingest.sources.queries import active_job
from ingest.sources.storing import add_metadata_names, hashed, store_batch
from smellsort import chat
from smellsort.encoding import storable
from smellsort.errors import InputError, RefusedError
from smellsort.readers import ChatReader
from smellsort.readers.formats.table import COLUMN_KEYS, ROLE_KEY, ROLES
from workspace.audit.actions import record
from workspace.jobs.actions import enqueue
from workspace.models import Job, Member, Project
from workspace.names import checked_name
from workspace.web.navigation import project_url


def reading_options(
    *, format: str = "", columns: Mapping[str, str] | None = None, licence: str = "", keep: Iterable[str] = ()
) -> dict[str, Any]:
    """Checked choices for an import. An empty header in `columns` says that the table has no such column."""
    ChatReader(format)
    for key, value in (columns or {}).items():
        if key.startswith(ROLE_KEY) and value not in ROLES:
            raise InputError(f"A role is one of {', '.join(ROLES)}, and not “{value}”.")
        if key not in COLUMN_KEYS and not key.startswith(ROLE_KEY):
            raise InputError(f"A chat table has no column “{key}”. The columns are: {', '.join(COLUMN_KEYS)}.")
    licence = licence.strip() and checked_name(licence, "licence", limit=200)
    names = list(dict.fromkeys(checked_name(name, "kept column") for name in keep))
    if unusable := [name for name in names if "=" in name]:
        raise InputError(f"Filters are written NAME=VALUE, so “{unusable[0]}” cannot be kept. Rename the column.")
    return {"format": format, "columns": dict(columns or {}), "licence": licence, "keep": names}


def upload_source(*, actor: Member, uploads: Sequence[UploadedFile]) -> Source:
    """Keeps the files for a preview. Nothing is imported until `start_import`."""
    if not uploads:
        raise InputError("Choose at least one file.")
    files: list[SourceFile] = []
    try:
        for upload in uploads:
            size, stored = upload.size or 0, default_storage.save(f"uploads/{uuid.uuid4().hex}", upload)
            files.append(SourceFile(name=storable(upload.name or "upload"), size=size, upload=stored))
        return _create(actor.project, files[0].name, len(files), files)
    except Exception:
        for file in files:
            default_storage.delete(file.upload)
        raise


def local_source(*, project: Project, paths: Sequence[Path], files: list[SourceFile]) -> Source:
    """The source for a command's files. One that a killed command left unfinished is taken up again."""
    listing = [(file.path, file.size) for file in files]
    for source in project.sources.filter(imported_at=None, withdrawn_at=None, job__in_foreground=True):
        if list(source.files.values_list("path", "size")) == listing:
            return source
    return _create(project, storable(paths[0].resolve().name), len(paths), files)


@transaction.atomic
def _create(project: Project, first: str, count: int, files: list[SourceFile]) -> Source:
    source = project.sources.create(name=first if count == 1 else f"{first} and {count - 1:,} more")
    for file in files:
        file.source = source
    SourceFile.objects.bulk_create(files, batch_size=500)
    return source


def set_options(*, source: Source, options: dict[str, Any]) -> None:
    if not may_start(source):
        raise RefusedError("This source has been imported already, or is being imported.")
    source.options = options
    source.save(update_fields=["options"])


def may_start(source: Source) -> bool:
    """A draft, or an upload whose import stopped before it stored anything, perhaps for want of a mapping."""
    is_unread = source.imported_at is None and not source.conversations.exists() and active_job(source) is None
    return is_unread and source.files.exclude(upload="").exists()


@transaction.atomic
def start_import(*, actor: Member | None, source: Source, options: dict[str, Any], in_foreground: bool = False) -> Job:
    Source.objects.select_for_update(no_key=True).get(pk=source.pk)
    if not in_foreground:
        set_options(source=source, options=options)
    source.options, source.format = options, ""
    source.job = _enqueue(actor, source, "ingest.import", "Import", in_foreground=in_foreground)
    source.save(update_fields=["options", "format", "job"])
    record(project=source.project, actor=actor, action="source.imported", summary=f"Began to import “{source.name}”")
    return source.job


def _enqueue(actor: Member | None, source: Source, kind: str, verb: str, *, in_foreground: bool = False) -> Job:
    project = source.project
    return enqueue(
        project=project,
        actor=actor,
        kind=kind,
        title=f"{verb} {source.name}",
        params={"source": source.pk},
        page=project_url("source", project, source.pk)
        if kind == "ingest.import"
        else project_url("source-list", project),
        in_foreground=in_foreground,
    )


@transaction.atomic
def forget_if_redundant(*, source: Source) -> Source | None:
    """Drops a command's source that brought nothing. If it repeats an earlier one, that is returned."""
    if source.conversations.exists() or source.added_turns.exists() or source.extended:
        return source
    twins = source.project.sources.filter(sha256=source.sha256, imported_at__isnull=False).exclude(pk=source.pk)
    twin = twins.order_by("pk").first() if source.imported_at else None
    if source.imported_at and twin is None:
        return source
    if twin:
        add_metadata_names(twin, source.metadata_names)
    page = project_url("source", source.project, twin.pk) if twin else ""
    Job.objects.filter(pk=source.job_id or 0).update(page=page)
    source.delete()
    return twin


@transaction.atomic
def store_conversations(*, source: Source, conversations: Iterable[chat.Conversation]) -> list[Conversation]:
    """Adds chats that are already in memory, such as the demo's or a simulation's, by the rules of an import.

    Returns the stored conversation for each, in their order.
    """
    stored, remaining = [], map(hashed, map(_storable_chat, conversations))
    while batch := list(islice(remaining, 200)):
        outcome = store_batch(source, batch)
        if outcome.refused or source.withdrawn_at:
            raise RefusedError("These conversations belong to a source that has been withdrawn.")
        counts = {name: F(name) + count for name, count in outcome.counts.items()}
        Source.objects.filter(pk=source.pk).update(imported_at=timezone.now(), **counts)
        rows = Conversation.objects.in_bulk(outcome.stored.values())
        stored += [rows[outcome.stored[one.id, digest]] for one, digest in batch]
    source.refresh_from_db()
    request_indexing(project=source.project)
    return stored


def _storable_chat(conversation: chat.Conversation) -> chat.Conversation:
    turns = [replace(turn, prompt=storable(turn.prompt), reply=storable(turn.reply)) for turn in conversation.turns]
    return replace(conversation, turns=tuple(turns), system=storable(conversation.system))


@transaction.atomic
def set_licence(*, actor: Member | None, source: Source, licence: str, sharing: str) -> None:
    licence = licence.strip() and checked_name(licence, "licence", limit=200)
    if "lmsys" in source.format.split(",") and (licence, sharing) != (source.licence, source.sharing):
        raise RefusedError(
            "The licence of LMSYS-Chat-1M forbids passing its text on. If these are your own logs in its shape, "
            "delete the source and import them in the format “OpenAI messages”."
        )
    if sharing == Source.Sharing.PUBLIC and licence in ("", licences.NO_SHARING):
        raise InputError("A public source needs the name of a licence that allows its text to be passed on.")
    source.licence, source.sharing = licence, sharing
    source.save(update_fields=["licence", "sharing"])
    summary = f"Set “{source.name}” to {sharing}, with the licence “{licence or 'none'}”"
    record(project=source.project, actor=actor, action="source.licence", summary=summary)


@transaction.atomic
def delete_source(*, actor: Member, source: Source) -> Job | None:
    """A source with conversations is deleted by the job that is returned."""
    refuse_if_busy(source)
    if deleting.Deletion(source).is_refused:
        raise RefusedError(deleting.IN_USE)
    record(project=source.project, actor=actor, action="source.deleted", summary=f"Deleted “{source.name}”")
    if source.conversations.exists() or source.arrivals.exists():
        return _enqueue(actor, source, "ingest.delete_source", "Delete")
    discard_uploads(source)
    Job.objects.filter(pk=source.job_id or 0).update(page="")
    source.delete()
    return None


def refuse_if_busy(source: Source) -> None:
    if job := active_job(source):
        raise RefusedError(f"“{job.title}” is still running. Wait for it, or cancel it.")
